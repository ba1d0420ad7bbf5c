"""The sentences for problems with addresses, brokers and relays."""

from uno_protocol.problem import ProblemCode
from uno_tui.text.language import N_

SENTENCES: dict[ProblemCode, str] = {
    "bad_address": N_("“{address}” is not an address; write HOST or HOST:PORT."),
    "bad_broker": N_(
        "A broker or a relay is mqtt[s]://[USER@]HOST[:PORT], or ws[s]:// and the same with /PATH."
    ),
    "bad_broker_host": N_(
        "UNO_TUI_BROKER_HOST must be HOST or HOST:PORT, with commas between several."
    ),
    "password_in_url": N_(
        "Keep the password out of the address; put it in UNO_TUI_BROKER_PASSWORD."
    ),
    "bad_ca_file": N_("{path} cannot be read as a certificate; --ca-file takes a PEM file."),
    "port_in_use": N_("Port {port} is in use; stop what uses it, or choose another with {flag}."),
    "port_forbidden": N_(
        "Port {port} is reserved, or not for this account; choose another, above 1023, with {flag}."
    ),
    "cannot_bind": N_("{address} is not an address of this machine; correct --bind."),
    "unknown_host": N_("The name {host} was not found; check it, and your connection."),
    "nobody_there": N_(
        "Nobody answers at {address}; check that the table is open and can be reached from here."
    ),
    "no_broker_there": N_("No broker answers at {address}; start it, or correct --broker."),
    "not_a_broker": N_("What answers at {address} is no MQTT broker, or is full; check the port."),
    "broker_refused": N_("The broker at {address} turned the connection down; ask who runs it."),
    "broker_unavailable": N_("The broker at {address} is not available just now; try again soon."),
    "still_connecting": N_("{address} has not answered yet."),
    "no_websocket": N_(
        "The link names no relay that a browser can use. "
        "Copy all of it, or ask the host for a relay with wss://."
    ),
    "not_a_websocket": N_("{url} takes no WebSocket (HTTP {status}); check the path."),
    "bad_proxy": N_("https_proxy must be http://[USER:PASSWORD@]HOST:PORT, or socks5://."),
    "no_proxy_there": N_("The proxy {proxy} does not answer; correct https_proxy, or unset it."),
    "proxy_refused": N_("The proxy {proxy} did not connect to {address}: {detail}."),
    "proxy_forbids_port": N_(
        "The proxy {proxy} forbids {address}; many allow only port 443. "
        "Play from another network, or ask the host for a relay with wss:// on port 443."
    ),
    "wrong_broker_key": N_(
        "The key of {address} is not the one in the invite, so no password was sent; "
        "ask the host for a new invite."
    ),
    "size_limit": N_(
        "The broker at {address} drops messages over {limit} bytes; "
        "raise its message_size_limit to {needed}."
    ),
    "packet_refused": N_(
        "The broker at {address} hangs up on the game's messages; "
        "its max_packet_size must be above {needed}."
    ),
    "no_answer": N_("It does not answer."),
    "relay_down": N_(
        "The relay {address} cannot be used. {cause} Try later, name another with --relay URL, "
        "or meet on a VPN or on your own server."
    ),
    "spare_down": N_("The relay {address} is down, and the table goes on without it. {cause}"),
    "waiting_for_relay": N_(
        "The relay {address} is down, and the table waits for it; nothing is lost. {cause} "
        "To go on elsewhere, stop it and use --resume --relay URL."
    ),
    "waiting_for_broker": N_(
        "The connection to {address} is down, and the table waits for it; nothing is lost."
    ),
    "broker_back": N_("The connection to {address} is back."),
    "too_many_relays": N_("A table can be on {most} relays at most; leave some out."),
    "club_on_shipped_relay": N_(
        "The shipped relay is someone else's, and a club uses it only while its host is at the "
        "screen; name your own with --relay URL, or play one match with --once and no --club."
    ),
    "bot_waits_for_broker": N_("The broker cannot be reached; waiting {seconds} s more for it."),
    "bot_waits_for_host": N_("The host does not answer; waiting {seconds} s more for it."),
    "bot_waits_for_disk": N_("The host cannot save; waiting {seconds} s more for it."),
    "saves_lost": N_(
        "{path} has lost its last moves, to damage or to a copy without its -wal file; "
        "the match goes on from its last finished round."
    ),
    "bot_waits_for_pause": N_("The host has paused the table; waiting {seconds} s more for it."),
    "not_in_background": N_(
        "The table could not go on in the background; reopen it with --resume."
    ),
    "table_back": N_("The table is back."),
    "bot_not_entered": N_("There is no tournament left for this bot to enter."),
    "tournament_called_off": N_("The tournament was called off."),
    "bot_gave_up": N_(
        "The table did not come back, and may have ended. If it reopens, run the same command."
    ),
    "broker_lost": N_("The connection to {address} was lost; try again."),
    "login_needed": N_(
        "The broker at {address} wants a login; put USER@ before the address in --broker, "
        "and the password in UNO_TUI_BROKER_PASSWORD."
    ),
    "login_refused": N_(
        "The broker at {address} refused the login of {user}; "
        "check the password in UNO_TUI_BROKER_PASSWORD. "
        "It goes only to a broker that you name in --broker, --relay or UNO_TUI_BROKER_HOST."
    ),
    "untrusted_certificate": N_(
        "The certificate of {address} is not trusted ({detail}); name its issuer with --ca-file."
    ),
    "not_public": N_(
        "Browsers do not trust the certificate of {address}; it needs a public one, "
        "such as Caddy gets by itself."
    ),
    "expired_certificate": N_(
        "The certificate of {address} has expired, or is not valid yet; "
        "check this machine's date, or ask whoever runs it to renew it."
    ),
    "misnamed_certificate": N_(
        "The certificate of {address} is for another name; use the name that it was made for."
    ),
    "tls_not_spoken": N_("{address} does not speak TLS; use {scheme}://, or its TLS port."),
    "tls_needed": N_("{address} speaks only TLS; use {scheme}://."),
    "topics_denied": N_(
        "The broker at {address} drops the game's messages; its ACL must allow readwrite on uno/#."
    ),
    "no_such_table": N_(
        "The broker answers, but this table is not open there; ask for a new invite."
    ),
}
