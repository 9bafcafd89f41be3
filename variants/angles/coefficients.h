/* Made by coefficients.sollya. For |r| <= 1/2 + 2^-11 and z = r^2, minimax fits of
 * sin(r pi/2) = r (SIN_0 + SIN_1 z + ...) and cos(r pi/2) = 1 + z (COS_0 + COS_1 z + ...). */
#ifndef ROPELAB_ANGLES_COEFFICIENTS_H
#define ROPELAB_ANGLES_COEFFICIENTS_H

#ifdef DTYPE_F64
#define SIN_0 (0x1.921fb54442d18p0)
#define SIN_1 (-0x1.4abbce625be1p-1)
#define SIN_2 (0x1.466bc677559dap-4)
#define SIN_3 (-0x1.32d2cce0850a3p-8)
#define SIN_4 (0x1.50782deb37fffp-13)
#define SIN_5 (-0x1.e2feec78c0cb7p-19)
#define SIN_6 (0x1.e37d36ccd3d43p-25)
#define COS_0 (-0x1.3bd3cc9be45dep0)
#define COS_1 (0x1.03c1f081b5a65p-2)
#define COS_2 (-0x1.55d3c7e3c2d86p-6)
#define COS_3 (0x1.e1f5067b07cbfp-11)
#define COS_4 (-0x1.a6d1e6b7ea92cp-16)
#define COS_5 (0x1.f9c8438ec1d91p-22)
#define COS_6 (-0x1.b14c5e261c5abp-28)
#else
#define SIN_0 (0x1.921fb4p0f)
#define SIN_1 (-0x1.4abb7cp-1f)
#define SIN_2 (0x1.4650e6p-4f)
#define SIN_3 (-0x1.2bbf4ap-8f)
#define COS_0 (-0x1.3bd3ccp0f)
#define COS_1 (0x1.03c1b6p-2f)
#define COS_2 (-0x1.55b684p-6f)
#define COS_3 (0x1.d61e4ep-11f)
#endif

#endif
