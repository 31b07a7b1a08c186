! An add-on's module extends the generic names, which still serve the built-in types.
program modules
    use, intrinsic :: iso_c_binding
    use polykern
    use polykern_uppertest
    implicit none
    real(c_double) :: a(2, 2) = reshape([1, 2, 3, 4], [2, 2]), square(2, 2), found(2, 2)
    type(pk_uppertest_t) :: u(2, 2), u_square(2, 2)
    type(pk_uppertest_ptr) :: there
    type(c_ptr) :: ctx

    call check(pk_context_create(ctx, PK_BACKEND_CPU, 0))
    call check(pk_gemm(ctx, PK_COL_MAJOR, PK_NO_TRANS, PK_NO_TRANS, 2_8, 2_8, 2_8, 1d0, a, 2_8, a, 2_8, 0d0, square, 2_8))
    call check(pk_convert(ctx, PK_COL_MAJOR, 2_8, 2_8, "d", a, 2_8, u, 2_8))
    call check(pk_gemm(ctx, PK_COL_MAJOR, PK_NO_TRANS, PK_NO_TRANS, 2_8, 2_8, 2_8, 1.0, u, 2_8, u, 2_8, 0.0, u_square, 2_8))
    call check(pk_malloc(ctx, there, c_sizeof(u)))
    call check(pk_upload(ctx, there, u_square, c_sizeof(u)))
    call check(pk_download(ctx, u, there, c_sizeof(u)))
    call check(pk_convert(ctx, PK_COL_MAJOR, 2_8, 2_8, "uppertest", u, 2_8, found, 2_8))
    if (any(square /= matmul(a, a)) .or. any(found /= square)) error stop "the products are wrong"

contains

    subroutine check(status)
        integer(c_int), intent(in) :: status
        if (status /= PK_SUCCESS) error stop pk_context_error(ctx)
    end subroutine
end program
