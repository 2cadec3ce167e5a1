import {fileURLToPath} from 'node:url'

const preload = fileURLToPath(new URL('clock-preload.cjs', import.meta.url))

/**
 * Options for `Scratch.cli` under which a time limit is reached when the test says so, however slow the machine is.
 *
 * - Timeouts and durations count only while the process lives whose pid is in `../hanging`.
 * - Once `../night` exists, every clock is eight hours ahead. `../night-seen` appears when a timeout has looked.
 */
export const heldClock = {env: {NODE_OPTIONS: `--require ${JSON.stringify(preload)}`}}
