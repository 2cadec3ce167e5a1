#!/bin/sh
# Mostly shell built-ins, so that a kill usually finds the loop at work and not the agent.
read -r habit < "$CRASH_TEST/habits/$RALPH_TASK_ID"

# A name is logged only once it is both a new file and a line in a tracked one.
write() {
  name="$RALPH_TASK_ID/$RALPH_RUN_ID-$RALPH_ATTEMPT-$1"
  echo "$name" > "work/$name" && echo "$name" >> "work/$RALPH_TASK_ID/notes" && echo "$name" >> "$CRASH_TEST/written"
}

write first
case $habit in
  commits) git add work && git commit -qm wip ;;
  fails-gate) if [ "$RALPH_ATTEMPT" = 1 ]; then : > broken; else rm -f broken; fi ;;
  leaves-server) sleep 300 > /dev/null 2>&1 & ;;
  dawdles) sleep 0.1 ;;
esac
write second
# As an orphan it works on, until the next run ends it.
late=0
while ! kill -0 "$PPID" 2> /dev/null && [ $((late += 1)) -le 600 ]; do
  write "late-$late"
  sleep 0.1
done
echo '<TASK_DONE>'
