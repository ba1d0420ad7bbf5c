#!/bin/sh
# A deploy hook for certbot. mosquitto opens its certificate after it has given up root, and may
# not enter /etc/letsencrypt, so each new certificate is copied to where public.conf looks.
set -eu

folder=${1:-/etc/mosquitto/certs/uno}
: "${RENEWED_LINEAGE:?certbot sets this; see docs/mosquitto.md}"

install -m 644 "$RENEWED_LINEAGE/fullchain.pem" "$folder/server.crt"
install -m 600 "$RENEWED_LINEAGE/privkey.pem" "$folder/server.key"
if [ "$(id -u)" -eq 0 ] && id mosquitto >/dev/null 2>&1; then
    chown mosquitto: "$folder/server.key"
fi
systemctl reload mosquitto
