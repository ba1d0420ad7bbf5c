#!/bin/sh
# Adds the user "uno", confined by uno.acl, to a mosquitto that serves other things.
set -eu

fail() { echo "$1" >&2; exit 2; }

[ $# -eq 2 ] || fail "usage: $0 PASSWORD-FILE ACL-FILE"
passwords=$1
acl=$2
[ -w "$passwords" ] || fail "$passwords cannot be written; name the broker's password_file, as root."
! grep -q '^uno:' "$passwords" || fail "There is a user uno already."

umask 077
login=$(mktemp)
trap 'rm -f "$login"' EXIT
# Hashed in place, so that the password is in no process's arguments.
password=$(openssl rand -hex 12)
echo "uno:$password" >"$login"
mosquitto_passwd -U "$login"

if [ ! -e "$acl" ]; then
    # An ACL denies all that it does not grant, so everyone is granted what they had without one.
    everything() { printf 'topic readwrite %s\n' '#' '$SYS/#' '$share/#'; }
    cp -p "$passwords" "$acl"
    {
        echo "# Clients with no login, where allow_anonymous lets them in."
        everything
        sed -n 's/^\([^#:][^:]*\):.*/\1/p' "$passwords" | while IFS= read -r user; do
            printf '\nuser %s\n' "$user"
            everything
        done
    } >"$acl"
    echo "Add this line beside password_file:  acl_file $acl"
fi
{ echo; cat "$(dirname "$0")/uno.acl"; } >>"$acl"
[ -z "$(tail -c 1 "$passwords")" ] || echo >>"$passwords"
cat "$login" >>"$passwords"

echo "Reload mosquitto, and give the players this login, which is not shown again."
echo "user: uno"
echo "password: $password"
