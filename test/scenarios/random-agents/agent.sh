#!/bin/sh
# Plays the task's next script, and notes what it left in the files that git sees.
task="$RANDOM_AGENTS/tasks/$RALPH_TASK_ID"
read -r turn < "$task/turn"
echo $((turn + 1)) > "$task/turn"
home=$(git branch --show-current)

room() { mkdir -p "$(dirname "$1")"; }
write() { room "$1"; echo "$2" > "$1"; }
append() { room "$1"; echo "$2" >> "$1"; }
# What an agent copies counts as its own, so it moves only that which is.
rename() { grep -rqs -e user: -e "task:[^$RALPH_TASK_ID]" "$1" || { room "$2"; mv "$1" "$2"; }; }
leave() { git ls-files -z --cached --others --exclude-standard | xargs -0 sh -c 'for f; do [ -L "$f" ] || cat "$f"; done' - > "$task/left" 2> /dev/null; }

finish() { rm -f broken; leave; echo '<TASK_DONE>' >&3; }
finish_red() { touch broken; leave; echo '<TASK_DONE>' >&3; }
give_up() { leave; echo '<TASK_BLOCKED reason="stuck">' >&3; }
crash() { leave; echo 'At work.' >&3; kill -KILL $$; }

exec 3>&1 >> "$task/output" 2>&1
set -x
if [ -e "$task/$turn.sh" ]; then . "$task/$turn.sh"; else finish; fi
