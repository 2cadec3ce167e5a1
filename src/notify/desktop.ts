import type {RunContext} from '../attempt/run-context'
import {type Listener, warning} from '../model/events'
import {cli, cut} from '../model/text'
import type {Launch} from '../system/supervise'
import {alertFor, isVital} from './alerts'
import {CommandQueue} from './command-queue'

const timeoutMs = 5000
const appleScript = ['on run argv', 'display notification (item 2 of argv) with title (item 1 of argv)', 'end run']

/** Shows what needs a person, and the end of the run. */
export function desktopListener({project, projectName, mode, env, emit, redact, oversight}: RunContext): Listener {
  const queue = new CommandQueue({timeoutMs, redact, hurry: oversight.hurry})
  let warned = false
  return {
    onEvent(event): void {
      const alert = alertFor(event, {projectName, mode})
      if (!alert || !isVital(alert)) return
      const [title = '', ...lines] = alert.text.split('\n')
      const notifier = notifierFor(title, cut(lines.join('\n'), 300))
      queue.add({...notifier, cwd: project.dir, env}, (how) => {
        if (!warned) emit(warning(`Desktop notifications may not appear: ${notifier.command} ${how}`))
        warned = true
      })
    },
    close: () => queue.close(),
  }
}

/** The text is passed as arguments, never as part of a script. */
function notifierFor(title: string, body: string): Pick<Launch, 'command' | 'args'> {
  if (process.platform === 'darwin') {
    return {command: 'osascript', args: [...appleScript.flatMap((line) => ['-e', line]), title, body]}
  }
  // notify-send reads backslash escapes in the body, and the desktop then reads markup.
  const text = body.replaceAll('\\', '\\\\').replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
  return {command: 'notify-send', args: [`--app-name=${cli}`, '--', title, text]}
}
