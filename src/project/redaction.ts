import {type Redact, redactor} from '../model/text'
import {loadConfig} from './config'
import {type Project, trustedFiles} from './locate'

/** For text that comes from git, which no run has redacted. */
export function secretsRedactor(project: Project): Redact {
  return redactor(loadConfig(trustedFiles(project)).secrets)
}
