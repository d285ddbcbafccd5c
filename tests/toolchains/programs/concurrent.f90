program concurrent
  integer :: i, a(6)
  do concurrent (i = 1:6)
    a(i) = 2 * i
  end do
  print '(i0)', sum(a)
end program
