import {
  type AnyMessage,
  type ClientContext,
  client,
  methods,
  PROTOCOL_VERSION,
  RequestError,
  type RequestPermissionOutcome,
  type RequestPermissionRequest,
} from '@agentclientprotocol/sdk'
import * as z from 'zod'
import {cut} from '../../model/text'
import type {AgentError, Dialogue, DialogueOptions} from '../agent'
import {kindOf} from '../failure'
import {end, failed, parseObject} from '../json-lines'
import {type AuthMethods, endOfTurn, errorIn, greetingSchema, sessionSchema, spent, turnSchema} from './answers'
import {Transcript, updatesOfInterest} from './transcript'

const envelope = z.object({jsonrpc: z.literal('2.0'), method: z.string().optional()})
const wantedUpdate = z.object({params: z.object({update: z.object({sessionUpdate: z.enum(updatesOfInterest)})})})
const silence = 'it opened no session over the Agent Client Protocol. Do its args turn that mode on?'

/** One prompt in one new session of the Agent Client Protocol. */
export class AcpDialogue implements Dialogue {
  refusal: string | undefined = silence
  private readonly transcript: Transcript
  private incoming?: ReadableStreamDefaultController<AnyMessage>
  private agent?: ClientContext
  private authMethods: AuthMethods = []
  /** Set once the prompt is on its way. */
  private sessionId?: string
  private turn?: Promise<void>
  private state: 'working' | 'cancelled' | 'over' = 'working'

  constructor(private readonly options: DialogueOptions) {
    this.transcript = new Transcript(options.onEvent)
  }

  start(input: Parameters<Dialogue['start']>[0]): void {
    const readable = new ReadableStream<AnyMessage>({
      start: (controller) => {
        this.incoming = controller
      },
      cancel: () => {
        this.incoming = undefined
      },
    })
    const writable = new WritableStream<AnyMessage>({write: (message) => input.writeLine(JSON.stringify(message))})
    const {agent, signal} = client()
      .onNotification(methods.client.session.update, ({params}) => {
        // Any other session is a subagent's.
        if (params.sessionId === this.sessionId) this.transcript.add(params.update)
      })
      .onRequest(methods.client.session.requestPermission, ({params}) => ({outcome: this.decide(params)}))
      .connect({readable, writable})
    this.agent = agent
    this.turn = this.takeTurn(agent)
      // A program that has gone is judged by how it went.
      .catch((error: unknown) => (error === signal.reason ? undefined : this.fail(this.errorOf(error))))
      .finally(input.end)
  }

  hear(line: string): void {
    const value = parseObject(line)
    const message = envelope.safeParse(value).data
    if (!message) {
      if (this.refusal === silence && line.trim()) this.refusal = `${silence} It printed: ${cut(line.trim(), 120)}`
      return
    }
    // The SDK would complain on our terminal of each kind of update that is newer than itself.
    if (message.method === methods.client.session.update && !wantedUpdate.safeParse(value).success) return
    this.incoming?.enqueue(value as AnyMessage)
  }

  async cancel(): Promise<void> {
    const {sessionId, state} = this
    if (state !== 'working') return
    this.state = 'cancelled'
    if (sessionId === undefined) return
    await this.agent?.notify(methods.agent.session.cancel, {sessionId})
    await this.turn
  }

  async finish(exitCode: number | undefined): Promise<void> {
    this.incoming?.close()
    await this.turn
    this.transcript.close()
    if (exitCode === 0 && !this.refusal) this.fail({kind: 'halted', message: 'it exited in the middle of its turn'})
  }

  private async takeTurn(agent: ClientContext): Promise<void> {
    const sessionId = await this.openSession(agent)
    if (sessionId === undefined || this.state !== 'working') return
    this.sessionId = sessionId
    this.refusal = undefined
    const {prompt: text, onEvent} = this.options
    const {stopReason, usage} = turnSchema.parse(
      await agent.request(methods.agent.session.prompt, {sessionId, prompt: [{type: 'text', text}]}),
    )
    const lastMessage = this.transcript.close()
    if (usage) onEvent(spent(usage))
    if (this.state !== 'working') return
    this.state = 'over'
    onEvent(endOfTurn(stopReason, lastMessage))
    onEvent(end)
  }

  private async openSession(agent: ClientContext): Promise<string | undefined> {
    // We offer neither files nor a terminal, so all that the agent does is done by its own process, in any sandbox.
    const {protocolVersion, authMethods} = greetingSchema.parse(
      await agent.request(methods.agent.initialize, {protocolVersion: PROTOCOL_VERSION, clientCapabilities: {}}),
    )
    this.authMethods = authMethods
    if (protocolVersion !== PROTOCOL_VERSION)
      return this.fail({message: `it speaks version ${protocolVersion} of the protocol, and not ${PROTOCOL_VERSION}`})

    const {dir: cwd, model} = this.options
    const {sessionId, configOptions} = sessionSchema.parse(
      await agent.request(methods.agent.session.new, {cwd, mcpServers: []}),
    )
    if (!model) return sessionId
    const configId = configOptions.find(({category}) => category === 'model')?.id
    if (configId === undefined)
      return this.fail({kind: 'model', message: 'its session offers no choice of model, and its args hold no {model}'})
    try {
      await agent.request(methods.agent.session.setConfigOption, {sessionId, configId, value: model})
      return sessionId
    } catch (error) {
      if (!(error instanceof RequestError)) throw error
      return this.fail({kind: 'model', ...this.errorOf(error)})
    }
  }

  private decide({toolCall, options}: RequestPermissionRequest): RequestPermissionOutcome {
    if (this.state !== 'working') return {outcome: 'cancelled'}
    const tool = this.transcript.addRequestedCall(toolCall)
    const answer = this.options.allowAll ? 'allow' : 'reject'
    // An agent may write "always" into the user's settings.
    const option =
      options.find(({kind}) => kind === `${answer}_once`) ?? options.find(({kind}) => kind === `${answer}_always`)
    if (answer === 'reject' || !option) this.options.onEvent({kind: 'denied', tool})
    return option ? {outcome: 'selected', optionId: option.optionId} : {outcome: 'cancelled'}
  }

  private errorOf(error: unknown): AgentError {
    if (error instanceof RequestError) return errorIn(error, this.authMethods)
    if (error instanceof z.ZodError) return {message: 'it gave an answer that the protocol does not allow'}
    throw error
  }

  /** What follows our own cancelling is no error of the agent's. */
  private fail(error: AgentError): undefined {
    if (this.state !== 'working') return
    this.state = 'over'
    this.transcript.close()
    if (this.refusal && kindOf(error) === 'other') this.refusal = error.message
    else this.options.onEvent(failed(error.message, error))
    this.options.onEvent(end)
  }
}
