"""The ways in which a stay at a table, or the table itself, can end.

| ending | a guest tells the host | a host tells the guests | the seat's or table's files |
|---|---|---|---|
| for_good | that they leave | that the table has ended | go |
| for_now | that they leave | to wait | stay |
| others_play_on | to let a bot play | nothing: another process goes on | stay |
| broken_off | nothing | nothing | stay |
"""

from typing import Literal

Ending = Literal["for_good", "for_now", "others_play_on", "broken_off"]
