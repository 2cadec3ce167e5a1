// A process, its child and its grandchild, which never end by themselves. The last one writes all three pids to a file.
import {spawn} from 'node:child_process'
import {renameSync, writeFileSync} from 'node:fs'

const [script, file, ...elders] = process.argv.slice(1)
const pids = [...elders, String(process.pid)]
if (pids.length < 3) {
  // Detached, so that none goes merely because its parent or its group does.
  spawn(process.execPath, [script, file, ...pids], {detached: true, stdio: 'ignore'})
} else {
  writeFileSync(`${file}.part`, pids.join(' '))
  renameSync(`${file}.part`, file)
}
setInterval(() => {}, 1000)
