; EXCEPT: avr (it has no frame pointer)
; EXCEPT: s390x (its frames form no chain)
; EXPECT: i1 @knows_its_caller() == true

define i1 @sees(ptr %frame, ptr %return) {
  %up = call ptr @llvm.frameaddress(i32 1)
  %from = call ptr @llvm.returnaddress(i32 1)
  %own = call ptr @llvm.returnaddress(i32 0)
  %distance = call i1 @is_near(ptr %own)
  %same_frame = icmp eq ptr %up, %frame
  %same_return = icmp eq ptr %from, %return
  %both = and i1 %same_frame, %same_return
  %all = and i1 %both, %distance
  ret i1 %all
}

define i1 @is_near(ptr %address) {
  %after = icmp ugt ptr %address, @knows_its_caller
  %before = icmp ult ptr %address, getelementptr (i8, ptr @knows_its_caller, i32 200)
  %both = and i1 %after, %before
  ret i1 %both
}

define i1 @knows_its_caller() {
  %frame = call ptr @llvm.frameaddress(i32 0)
  %return = call ptr @llvm.returnaddress(i32 0)
  %result = notail call i1 @sees(ptr %frame, ptr %return)
  ret i1 %result
}
