/* No little-endian processor in Debian's QEMU has the ESP32's `muluh` and `mulsh`, the high half of a
 * product. These stand in for them once the compiler has done its work, so its choices are those for
 * the real chip. They have no branch and touch no memory: registers are parked in the MAC16 unit.
 * trace.py counts each as one instruction. */
.macro high_product high, a, b, signed
    wsr.m0 \a
    wsr.m1 \b
    xsr.m0 a2
    xsr.m1 a3
    wsr.m2 a4
    wsr.m3 a5
    .if \signed
    srai a4, a2, 31
    and a4, a4, a3
    srai a5, a3, 31
    and a5, a5, a2
    add a4, a4, a5
    wsr.acclo a4            /* by how much the unsigned result is too large */
    .endif
    mul16u a4, a2, a3
    extui a4, a4, 16, 16
    extui a5, a2, 16, 16
    mul16u a5, a5, a3
    add a4, a4, a5          /* a.high * b.low, and what a.low * b.low carries */
    extui a3, a3, 16, 16
    mul16u a5, a2, a3       /* a.low * b.high */
    extui a2, a2, 16, 16
    mul16u a2, a2, a3       /* a.high * b.high */
    extui a3, a4, 0, 16
    add a5, a5, a3
    extui a4, a4, 16, 16
    extui a5, a5, 16, 16
    add a2, a2, a4
    add a2, a2, a5
    .if \signed
    rsr.acclo a4
    sub a2, a2, a4
    .endif
    wsr.acclo a2
    rsr.m0 a2
    rsr.m1 a3
    rsr.m2 a4
    rsr.m3 a5
    rsr.acclo \high
.endm

.macro muluh high, a, b
    high_product \high, \a, \b, 0
.endm

.macro mulsh high, a, b
    high_product \high, \a, \b, 1
.endm
