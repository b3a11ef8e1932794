@label = external global i8

define ptr @address() {
  call void asm sideeffect "label:", ""()
  ret ptr @label
}
