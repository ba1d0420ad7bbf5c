complete -c uno-tui -f
complete -c uno-tui -l host -d 'open a table and show its invite'
complete -c uno-tui -l join -d 'join a table; alone, your seat or the one open here' -f
complete -c uno-tui -l resume -d 'reopen the latest unfinished table hosted here'
complete -c uno-tui -l replay -d 'watch a match again; with nothing, the latest' -F
complete -c uno-tui -l review -d 'show a match\'s mistakes and luck; alone, the latest' -F
complete -c uno-tui -l verify -d 'check a replay file' -r -F
complete -c uno-tui -l stats -d 'print your statistics'
complete -c uno-tui -l status -d 'list the tables that are open here'
complete -c uno-tui -l doctor -d 'say what is wrong here, or on the way to a table' -f
complete -c uno-tui -l page -d 'write the page for browsers, for any https site' -r -f
complete -c uno-tui -l simulate -d 'let bots play, one for each --bot' -r -f
complete -c uno-tui -l name -d 'your name at the table' -r -f
complete -c uno-tui -l lang -d 'your language' -r -f -a 'en es fr pt ru zh'
complete -c uno-tui -l ascii -d 'draw with ASCII characters only'
complete -c uno-tui -l plain -d 'play line by line, for a screen reader'
complete -c uno-tui -l no-plain -d 'go back to the full screen'
complete -c uno-tui -l heir -d 'take over from the host without being asked'
complete -c uno-tui -l watch -d 'join as a spectator'
complete -c uno-tui -l bot -d 'a level, module:name or exec:COMMAND plays' -r -f -a 'easy normal hard'
complete -c uno-tui -l rules -d 'classic, party, flip, no-mercy, russian… or a file' -r -F -a 'classic french french-lowest russian party flip no-mercy'
complete -c uno-tui -l set -d 'change one option of the rules' -r -f
complete -c uno-tui -l bots -d 'seat so many bots' -r -f
complete -c uno-tui -l level -d 'how well those bots play' -r -f -a 'easy normal hard'
complete -c uno-tui -l pace -d 'how long a bot waits before a move' -r -f
complete -c uno-tui -l players -d 'start as soon as so many seats are taken' -r -f
complete -c uno-tui -l turn-time -d 'move for a player who takes longer' -r -f
complete -c uno-tui -l club -d 'open your club, with its invite and standings' -r -f
complete -c uno-tui -l without -d 'drop a club\'s web, ssh, page, relay, broker, players' -r -f
complete -c uno-tui -l headless -d 'host with no screen and no seat'
complete -c uno-tui -l tournament -d 'with --headless: a tournament when --players sign up' -r -f
complete -c uno-tui -l once -d 'with --headless: exit after one match'
complete -c uno-tui -l new-invite -d 'replace a club\'s invite, and lose nothing'
complete -c uno-tui -l relay -d 'let friends in from anywhere, with no open port' -f
complete -c uno-tui -l bind -d 'listen on this address only' -r -f
complete -c uno-tui -l port -d 'the embedded broker\'s port (8660)' -r -f
complete -c uno-tui -l advertise -d 'the address that the invite names' -r -f
complete -c uno-tui -l broker -d 'your own broker: mqtt[s] or ws[s]://[USER@]HOST' -r -f
complete -c uno-tui -l ca-file -d 'trust this private certificate authority' -r -F
complete -c uno-tui -l ssh -d 'let friends in with plain ssh (port 2222)' -f
complete -c uno-tui -l web -d 'let friends in with a browser (port 8661)' -f
complete -c uno-tui -l web-url -d 'that page\'s address behind a proxy or a tunnel' -r -f
complete -c uno-tui -l page-url -d 'where your --page is: one link for everyone' -r -f
complete -c uno-tui -l json -d 'with no screen: print JSON lines'
complete -c uno-tui -l seed -d 'repeat a simulation exactly' -r -f
complete -c uno-tui -l debug -d 'write more to the diagnostic log'
complete -c uno-tui -l version -d 'print the version'
complete -c uno-tui -l help -d 'print this help'
