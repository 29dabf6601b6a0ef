// The functions of <math.h> whose results differ between C libraries. These give the same bits on
// every system, because they use only operations that IEEE 754 defines exactly.
//
// Each works with about 68 bits and rounds once, so it nearly always gives the double that is
// nearest to the true result. Zeros, infinities and arguments outside the domain are treated as
// Annex F of the C standard says, but errno is never set.
#ifndef CORE_HOST_MATH_ELEMENTARY_H
#define CORE_HOST_MATH_ELEMENTARY_H

// exponential.c
double math_exp(double x);
double math_exp2(double x);
double math_log(double x);
double math_log2(double x);
double math_pow(double x, double y);
double math_sinh(double x);
double math_cosh(double x);
double math_tanh(double x);
double math_asinh(double x);
double math_acosh(double x);
double math_atanh(double x);

// trigonometry.c
double math_sin(double x);
double math_cos(double x);
double math_tan(double x);
double math_asin(double x);
double math_acos(double x);
double math_atan(double x);
double math_atan2(double y, double x);
double math_hypot(double x, double y);

// fma.c. This one is always correctly rounded. So should the C library's be, but MinGW's is not.
double math_fma(double a, double b, double c);

#endif
