"""The sentences for problems with names, invites and being turned away."""

from uno_protocol.problem import ProblemCode
from uno_tui.text.language import N_

SENTENCES: dict[ProblemCode, str] = {
    "name_empty": N_("A name needs at least one letter."),
    "name_too_long": N_("A name can be {limit} characters wide at most; choose a shorter one."),
    "not_an_invite": N_("That is not an invite; one looks like uno://HOST:PORT/CODE."),
    "invite_cut": N_("The invite is cut short; copy all of it."),
    "invite_damaged": N_("The invite was changed after its code; copy it again, up to +end."),
    "invite_mistyped": N_("The invite has a typing mistake in its code; copy it again."),
    "host_is_newer": N_("Your uno-tui is older than the host's; upgrade yours to join."),
    "host_is_older": N_("The host's uno-tui is older than yours; ask the host to upgrade."),
    "table_full": N_("All ten seats are taken; you can still watch with --watch."),
    "no_room_to_watch": N_("There is no room for another spectator; try again later."),
    "club_full": N_("The club has no room for another member."),
    "club_crowded": N_("The club has no room for anyone else just now; try again later."),
    "table_failed": N_("A fault has ended table {number}. The other tables go on."),
    "wrong_personal_token": N_(
        "The club does not know this personal command; copy it again from your other device."
    ),
    "another_member": N_("This device is another member of the club already."),
    "table_closed": N_("The table is closed to newcomers; ask its owner to open it."),
    "match_under_way": N_("A match is already under way; a bot can join when it is over."),
    "name_refused": N_("The host refused that name; choose another with --name."),
    "removed": N_(
        "The owner has removed you from this table. "
        "If that was a mistake, ask them to let you come back, and then join again."
    ),
    "replaced": N_("Your seat is now being played from another terminal or device."),
    "table_is_moving": N_("The table is moving to another host…"),
    "table_moved": N_(
        "The table has moved to another host, where SSH and browsers cannot follow. "
        "A bot plays your seat; to come back with uno-tui, ask the new owner for the invite, "
        "and for the seat."
    ),
    "finished_elsewhere": N_(
        "You have finished this match at another table. The others are still playing it here; "
        "join again when they are done."
    ),
    "heir_hosts": N_(
        "The host of this invite has gone. {name} hosts now: that machine sees every hand."
    ),
    "end_refused": N_(
        "The club does not count the match that you finished under another host: "
        "its rounds do not go on from those played here."
    ),
    "result_lost": N_(
        "The result of round {round} was lost with the host, so the match goes on from before it."
    ),
    "own_table_stopped": N_("Your table has stopped; reopen it with --resume."),
    "no_way_here": N_("The others cannot reach this machine; host through a relay."),
    "club_closed": N_(
        "The host has ended this table, and it goes on as a club: the same invite works next time."
    ),
    "table_ended": N_("The host has ended this table."),
}
