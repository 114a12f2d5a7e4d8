#!/bin/sh
# Runs fi_pingpong's server and its client with the same arguments, and prints the client's table.
set -eu
fi_pingpong "$@" >/dev/null &
server=$!
until ss -Hltn 'sport = 47592' | grep -q .; do
	kill -0 "$server"
	sleep 0.1
done
fi_pingpong "$@" 127.0.0.1
wait "$server"
