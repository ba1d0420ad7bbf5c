uno-tui replay 3
match 59ce62ada87079dbd95c8a4638b6542a
started 2026-12-31T21:15:33Z
preset party
rule hand_size 3
rule target 1
rule stacking any
rule jump_in true
rule seven_zero true
rule many_numbers true
seat person "Ana"
seat bot "Pixel"
seat bot "Turbo"
dealer 2

round 1
host e2f2b668c1006e7b95b638fc8a36cd88e1608d104efba6214aeda78df08c3e41 a58848582e062d4266e230de49354fcc8fd411514e471730cdfa14f93816158f
promise 17a65f5855519fb92ea8f44db7876c0eb0d738c037f0a837c1cc6f5b985afd9a 37c858ec3e8d531beca6faae479943b1a823f7a3f390a01eae66f52187f1a989
promise - -
promise - -
seed c2274657c33c7a47afe0e5ded5da9fbee72fe6805afbcb8f66a2087e0f1cba18
1 play GR auto
0 play W+4 R
2 draw auto
1 play R2 uno auto
0 play R6
2 play G6 auto
1 play W+4 R auto
scores 0 131 0
winners 1
checksum e056dc4ce0300b1ae6465fb1371eaefeaafeca1dd984c8b0bb832376e610e9cd
