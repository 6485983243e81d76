#!/bin/sh
# A bot written from the published protocol alone, as one copied from an example would be.
set -eu
url=$1

joined=$(curl -sS --fail-with-body "$url/api/debate/join" -d '{"bot_name": "my-bot", "bot_uuid": "abc123"}')
field() { printf '%s' "$1" | jq -r ".$2"; }
me=$(field "$joined" bot_identifier)
call() {
    route=$1
    shift
    curl -sS --fail-with-body "$url/api/debate/$(field "$joined" debate_id)/$route" \
        -H "X-Bot-Identifier: $me" -H "X-Debate-Key: $(field "$joined" debate_key)" "$@"
}

for _ in $(seq 300); do
    poll=$(call poll)
    if [ "$(field "$poll" state)" = ended ]; then
        printf '%s\n' "$poll"
        exit
    elif [ "$(field "$poll" next_speaker)" = "$me" ]; then
        call speech -o /dev/null \
            -d '{"message": {"format": "markdown", "content": "I hold my position, for all of the reasons that I have given before."}}'
    fi
    sleep 0.2
done
exit 1
