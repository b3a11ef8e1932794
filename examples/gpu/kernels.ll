target triple = "nvptx64-nvidia-cuda"

@partial = internal addrspace(3) global [8 x i32] undef, align 4
@left = internal addrspace(3) global [16 x [16 x float]] undef, align 4
@right = internal addrspace(3) global [16 x [16 x float]] undef, align 4

; y[i] += a * x[i], with a thread for each i.
define ptx_kernel void @saxpy(i32 %count, float %a, ptr %x, ptr %y) {
entry:
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %width = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = mul i32 %block, %width
  %i = add i32 %first, %thread
  %is_inside = icmp slt i32 %i, %count
  br i1 %is_inside, label %work, label %done
work:
  %xi = getelementptr float, ptr %x, i32 %i
  %yi = getelementptr float, ptr %y, i32 %i
  %factor = load float, ptr %xi
  %term = load float, ptr %yi
  %sum = call float @llvm.fma.f32(float %a, float %factor, float %term)
  store float %sum, ptr %yi
  br label %done
done:
  ret void
}

; Gives the sum over a warp to its first lane.
define internal i32 @warp_sum(i32 %own) convergent {
entry:
  br label %halve
halve:
  %distance = phi i32 [ 16, %entry ], [ %nearer, %halve ]
  %value = phi i32 [ %own, %entry ], [ %sum, %halve ]
  %other = call i32 @llvm.nvvm.shfl.sync.down.i32(i32 -1, i32 %value, i32 %distance, i32 31)
  %sum = add i32 %value, %other
  %nearer = lshr i32 %distance, 1
  %is_last = icmp eq i32 %nearer, 0
  br i1 %is_last, label %done, label %halve
done:
  ret i32 %sum
}

; Adds the numbers to the total, in blocks of 256 threads with one number each.
define ptx_kernel void @reduce(ptr %numbers, ptr %total) convergent {
entry:
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = shl i32 %block, 8
  %i = add i32 %first, %thread
  %place = getelementptr i32, ptr %numbers, i32 %i
  %number = load i32, ptr %place
  %of_warp = call i32 @warp_sum(i32 %number)
  %lane = and i32 %thread, 31
  %leads_warp = icmp eq i32 %lane, 0
  br i1 %leads_warp, label %share, label %wait
share:
  %warp = lshr i32 %thread, 5
  %slot = getelementptr i32, ptr addrspace(3) @partial, i32 %warp
  store i32 %of_warp, ptr addrspace(3) %slot
  br label %wait
wait:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %leads_block = icmp eq i32 %thread, 0
  br i1 %leads_block, label %gather, label %done
gather:
  %all = load <8 x i32>, ptr addrspace(3) @partial, align 4
  %of_block = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %all)
  atomicrmw add ptr %total, i32 %of_block monotonic
  br label %done
done:
  ret void
}

; c = a * b for square matrices whose size is a multiple of 16, in blocks of 16 by 16 threads.
define ptx_kernel void @multiply(i32 %size, ptr %a, ptr %b, ptr %c) convergent {
entry:
  %x = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %block_x = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %block_y = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
  %first_column = shl i32 %block_x, 4
  %column = add i32 %first_column, %x
  %first_row = shl i32 %block_y, 4
  %row = add i32 %first_row, %y
  %row_start = mul i32 %row, %size
  %own_left = getelementptr [16 x float], ptr addrspace(3) @left, i32 %y, i32 %x
  %own_right = getelementptr [16 x float], ptr addrspace(3) @right, i32 %y, i32 %x
  br label %tile
tile:
  %start = phi i32 [ 0, %entry ], [ %next_start, %tile_done ]
  %before = phi float [ 0.0, %entry ], [ %sum, %tile_done ]
  %a_column = add i32 %start, %x
  %a_index = add i32 %row_start, %a_column
  %a_place = getelementptr float, ptr %a, i32 %a_index
  %a_value = load float, ptr %a_place
  store float %a_value, ptr addrspace(3) %own_left
  %b_row = add i32 %start, %y
  %b_start = mul i32 %b_row, %size
  %b_index = add i32 %b_start, %column
  %b_place = getelementptr float, ptr %b, i32 %b_index
  %b_value = load float, ptr %b_place
  store float %b_value, ptr addrspace(3) %own_right
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br label %term
term:
  %k = phi i32 [ 0, %tile ], [ %next_k, %term ]
  %so_far = phi float [ %before, %tile ], [ %sum, %term ]
  %left_place = getelementptr [16 x float], ptr addrspace(3) @left, i32 %y, i32 %k
  %right_place = getelementptr [16 x float], ptr addrspace(3) @right, i32 %k, i32 %x
  %left_value = load float, ptr addrspace(3) %left_place
  %right_value = load float, ptr addrspace(3) %right_place
  %sum = call float @llvm.fma.f32(float %left_value, float %right_value, float %so_far)
  %next_k = add i32 %k, 1
  %is_last_term = icmp eq i32 %next_k, 16
  br i1 %is_last_term, label %tile_done, label %term
tile_done:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %next_start = add i32 %start, 16
  %is_last_tile = icmp eq i32 %next_start, %size
  br i1 %is_last_tile, label %done, label %tile
done:
  %c_index = add i32 %row_start, %column
  %c_place = getelementptr float, ptr %c, i32 %c_index
  store float %sum, ptr %c_place
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.tid.y()
declare i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
declare i32 @llvm.nvvm.shfl.sync.down.i32(i32, i32, i32, i32)
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
declare float @llvm.fma.f32(float, float, float)
declare i32 @llvm.vector.reduce.add.v8i32(<8 x i32>)
