#!/bin/sh
# Keeps a copy of the last tree that passed for each task. It does not ask git, which is what the product does.
test ! -e broken || exit 1
test -n "$RALPH_TASK_ID" || exit 0
seen="$RANDOM_AGENTS/tasks/$RALPH_TASK_ID/seen"
rm -rf "$seen"
mkdir "$seen"
tar -c --exclude=.git --exclude=.ralph-wiggum . | tar -xpC "$seen"
