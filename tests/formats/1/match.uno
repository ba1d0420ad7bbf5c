uno-tui replay 1
match 457c769f39d8644199c0e5bdbcfbc85b
started 2026-09-21T14:18:20Z
preset party
rule target 150
rule stacking any
rule jump_in true
rule seven_zero true
rule many_numbers true
seat person "Ana"
seat person "Борис"
seat bot "Robot 1"
dealer 2

round 1
host 34adc3d084de47e4c2e4aba7ef8cc651386273a641f374e89edefb1c5f802ace 37ce91cbde1fc1b0ea6b44f130436dd729fe69bd9e8ceba6a07d1dec25b1b087
promise 699978a7242eebd546db26f175eca2cddb12df17cd2f36e287b23af8e67d8408 efe26c07ff0d21d7db0b33777738a5c674d37ff136eac13f553223a63841460d
promise 3c3965ce2fd413043e6b33f5f4388ab6d73d791d09bf891eae913d8a7d1b8575 3b6aa1e68d682728f610fb1c7fd92d5fa2e81478007152dea8651f3fce597961
promise - -
seed e58110788e9ae9dcd5f33e81bea2d49c4f911b3c01287c1d15c779face76aae7
0 play Y7 swap 2 uno
1 play G7 swap 2
2 play G5 uno
0 play W+4 R uno
1 draw
2 play W Y
0 play Y1 uno
1 play Y+2
2 play W+4 B uno
0 draw
1 play W+4 R uno
2 draw
0 play R6 Y6 uno
1 play Y+2 uno
2 play G+2 uno
0 draw
1 play G+2 uno
2 draw
0 play GR uno
2 play G9
1 draw
0 play G3 uno
2 play W B
1 play B3 uno
0 play W B uno
2 play BR uno
0 play B5 uno
1 play B7 swap 0 uno
2 draw
2 play B1 uno
0 play B4 uno
1 play B+2 uno
2 draw
0 draw
1 play B8 uno
2 play R8 uno
0 play R8 uno
1 play R9 Y9 uno
1 play Y9 uno
2 play YS uno
1 draw
1 play W Y uno
2 draw
0 play YR uno
2 draw
2 play YR
0 draw
0 play Y3 uno
1 play Y3 uno
2 play R3 uno
0 play R5 uno
1 play R7 swap 2 uno
2 play R1 uno
0 play RS
1 catch
2 play BS uno
scores 0 0 52

round 2
host 64b2143b2e0a824c3f5e1afd7968eaa2bc9beb989a7be94ed349e7f6f76f567a 536fc6c7e66dacef0047b2942668368488e461aac6f2b9efc906b96b61867b4d
promise 61aad8ec2ea5a547ab19a93f6411767e475b9eb9b0a1ef354e9c5c459f80ec4f f43bad9f11079f8dc30c53c6081cfcdda6b109a32bfe4c452d156db858f5fafe
promise c05e906cf4379cb4ccf753a9ac293541e6a826af0ef051ab4467d2dfa76ce85d 8d3c12074fc412328745f7287d78219605dce970b52bc39f77126ea62a28452e
promise - -
seed 3c1dfb52af365de7364035ac35f5bc6a8f4df72ca0800440a6d482b3b2b44d77
1 play R9 G9 uno
2 play G3 uno
0 play G7 swap 2 uno
1 play B7 swap 2 uno
2 play B4 uno
1 play B4
2 draw
0 play W Y
1 play Y5 uno
2 play G5
0 play W B uno
1 play W R uno
2 play RS
1 draw
1 play BS uno
0 play BS uno
2 play YS
1 play Y+2 uno
2 draw
0 draw
1 play Y8
1 uno
2 play Y7 swap 0 uno
0 draw
1 draw
1 play W+4 B uno
2 challenge
0 draw
1 play B3
scores 0 93 52

round 3
host 5cff9112df180864f3c3e08094ad817b2dd004064c301afd6829bcea30f471ea f45bb1b804a623fdc0822549be620e4bc802057eef59a89bae6213fef9718179
promise b78505b8f03889792cab652cb1a897f5366fca4657bc72a13d8f7c571e0e7cd8 1601aa8473a216a549210ddd4828969a9feb72e10c4354beffe61ee58cfa401e
promise ca4a7219583d3980a0b479e67ae6c6f229229ef8d68fafe999f0f8522fed07b6 e2e52304e27ca9c2e2a743201601fa4c0eec4748cd519388ec4641b57e110c56
promise - -
seed 1fa0ca0d600b9d8d8a1131977eecffb51cfeef7b78f7eaacd7fb0c2705a4ffe2
2 play B2 uno
0 play Y2 uno
1 play W+4 B
2 draw
0 play BR uno
2 play B+2
1 draw
0 play G+2
2 draw
1 play G8 uno
0 play G9 uno
2 play G4 R4
1 draw
0 play RR uno
1 draw
1 play RR uno
0 draw
0 play RS uno
1 draw
0 play GS
0 uno
1 play G7 swap 2 uno
0 play G6 uno
scores 121 93 52

round 4
host 8710e32177715269c9536e4c23fb6b6926b58940af4f06cba305181994b091f4 d5439036ffef260b01f9358ebdf5b31b56a203a969301361e9cbdabea6d96e12
promise 17ba9db44f121b0a8b067962e8dda30e095ccc7a557b22cfff52c77cd7f3714e 8c96a5477255bc0ef6d333925bf54393df734c1ea4d609be74180666ce90e2e0
promise 10ef0b330b28f571e1aa8e5c0bd1a18cf65a54d9eef1750fa45e9f07747f027d b819ac9fb6a3632252528d0249f5816e4c7768177ea2875045627bafd1dca799
promise - -
seed 0b81281bb1045c5bf27ba2ed9dcfef41f26093f11d925c4abe7c9efcdba5c993
0 play B+2 uno
1 play W+4 G uno
2 draw
0 play G7 swap 1 uno
1 play G9 G9 uno
2 play G8 R8 uno
1 play R8 uno
2 play R7 swap 0 uno
0 play R+2 uno
1 draw
2 play R2 uno
0 play Y2
1 play W+4 Y
2 challenge
0 play Y5 B5 uno
1 play B6
2 play W B uno
0 play BR
2 play B6
1 draw
0 play BS uno
0 play BS
1 play YS uno
2 play Y4 uno
1 draw
0 play Y4 uno
2 play Y3 uno
1 play G3
0 play GS
1 draw
0 play G0 uno
scores 200 93 52
winners 0
checksum 1afe71598ebd558c25b4ea90d0472c2b06f39836032fa014e3a6bab96430fd05
