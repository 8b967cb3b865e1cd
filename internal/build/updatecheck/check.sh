# Tells the user when the plugin's repository has a newer release. It asks at
# most once a day and prints nothing on any failure.
# To switch it off, set PLUGFEST_NO_UPDATE_CHECK=1.

exec 2>/dev/null </dev/null
[ -z "${CI:-}" ] || exit 0
case ${PLUGFEST_NO_UPDATE_CHECK:-${PLUGINPACK_NO_UPDATE_CHECK:-0}} in 0 | false) ;; *) exit 0 ;; esac
[ -n "${XDG_CACHE_HOME:-${HOME:-}}" ] || exit 0

cache=${XDG_CACHE_HOME:-$HOME/.cache}/plugfest/updates
# Leaving the user's project also keeps its git configuration out of this.
mkdir -p -- "$cache" && cd -- "$cache" >/dev/null || exit 0

# Prints the highest X.Y.Z among the lines of its input.
highest() {
	sed -n 's/^v\{0,1\}\([0-9]\{1,9\}\.[0-9]\{1,9\}\.[0-9]\{1,9\}\)$/\1/p' |
		sort -t . -k 1,1n -k 2,2n -k 3,3n | tail -n 1
}

ask() {
	# The client waits for as long as anything holds the hook's output open, and a
	# redirection of the call would keep a copy of it.
	exec >/dev/null
	GIT_TERMINAL_PROMPT=0 GIT_ASKPASS=false SSH_ASKPASS_REQUIRE=never \
		GIT_SSH_COMMAND="${GIT_SSH_COMMAND:-ssh} -o BatchMode=yes -o ConnectTimeout=10" \
		git -c credential.helper= -c protocol.ext.allow=never -c http.lowSpeedLimit=1 -c http.lowSpeedTime=10 \
		ls-remote --tags --refs -- "$repository" >"$key.$$.refs" &
	asking=$!
	(
		seconds=0
		while sleep 1 && kill -0 "$asking"; do
			seconds=$((seconds + 1))
			[ "$seconds" -lt 20 ] || { kill "$asking"; break; }
		done
	) &
	wait "$asking" || true >"$key.$$.refs"
	sed 's|^[^/]*/tags/||' "$key.$$.refs" | highest >"$key.$$.tag"
	mv -f "$key.$$.tag" "$key.tag"
	rm -f "$key.$$.refs"
}

if [ -z "$(find "$key.asked" -mtime -1)" ]; then
	touch "$key.asked" && rm -f "$key.tag" || exit 0
	ask &
	# Wait a second at most. A slower answer is told at the next start.
	for _ in 1 2 3 4 5 6 7 8 9 10; do
		sleep 0.1 || { sleep 1; break; }
		[ ! -f "$key.tag" ] || break
	done
fi

latest=$(highest <"$key.tag")
[ -n "$latest" ] || exit 0
[ "$(printf '%s\n' "$release" "$latest" | highest)" = "$latest" ] || exit 0
[ "$latest" != "$release" ] || [ -n "$prerelease" ] || exit 0
printf '%s%s%s\n' "$reply_start" "$latest" "$reply_end"
exit 0
