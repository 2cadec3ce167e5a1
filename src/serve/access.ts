import {randomBytes} from 'node:crypto'
import type {HttpBindings} from '@hono/node-server'
import type {MiddlewareHandler} from 'hono'
import {timingSafeEqual} from 'hono/utils/buffer'
import type {Failure} from './page-data'

export const loopback = '127.0.0.1'
const ticketLifeMs = 60_000

const refusal: Failure = {
  message: 'This request does not come from the address that the server printed.',
  nextStep: 'Open that address, with its token. It changes each time that the server starts.',
}

function newSecret(): string {
  return randomBytes(24).toString('base64url')
}

/** Who may use the server. Its secrets live in memory only. */
export class Access {
  readonly token = newSecret()
  #ticket: {secret: string; expires: number} | undefined

  /** Stands for the token once. Any process can read the arguments of the program that opens a browser. */
  newTicket(): string {
    this.#ticket = {secret: newSecret(), expires: Date.now() + ticketLifeMs}
    return this.#ticket.secret
  }

  readonly guard: MiddlewareHandler<{Bindings: HttpBindings}> = async (context, next) => {
    const {req: request} = context
    const host = `${loopback}:${context.env.incoming.socket.localPort}`
    const origin = request.header('origin') ?? `http://${host}`
    // Another host is a name that was pointed at this machine, and another origin is another site's script.
    if (request.header('host') !== host || origin !== `http://${host}`) return context.json(refusal, 403)
    if (await timingSafeEqual(request.query('token') ?? '', this.token)) return next()
    if (this.#redeem(request.query('ticket'))) return context.redirect(`/?token=${this.token}`)
    return context.json(refusal, 403)
  }

  #redeem(secret: string | undefined): boolean {
    const ticket = this.#ticket
    if (!ticket || secret === undefined) return false
    // A wrong guess spends it too.
    this.#ticket = undefined
    return secret === ticket.secret && Date.now() < ticket.expires
  }
}
