import {printable, type Redact, tail} from '../model/text'

const length = 4000

/** Holds only the end of a child's output, which is where it says what went wrong. */
export class OutputTail {
  private held = ''

  constructor(private readonly redact: Redact) {}

  add(line: string): void {
    this.held += `${tail(this.redact(line), length * 2)}\n`
    if (this.held.length > length * 8) this.held = this.held.slice(-length * 4)
  }

  text(): string {
    return tail(printable(this.held).trim(), length)
  }
}
