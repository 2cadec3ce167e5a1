import type {AgentError, FailureKind} from './agent'

// The first that fits wins: a 429 may be an empty account, and a usage limit may advertise credits.
const wordings: [FailureKind, RegExp][] = [
  ['context', /context[ _](window|length)|prompt is too long|input token count.*exceeds|too many tokens in/i],
  // Qwen sends a quota that resets under the code of an empty account.
  ['limit', /quota will reset/i],
  [
    'credit',
    /insufficient_quota|credit balance|no quota|quota exceeded\. check your plan|spend limit|org's monthly usage limit|paid credits|out of credits/i,
  ],
  [
    'limit',
    /(usage|rate|session|weekly|daily|hour)[ _-]?limit|hit your.{0,20} limit|out of extra usage|quota|exhausted|too many requests|regain access/i,
  ],
  [
    'login',
    /not logged in|log ?in (again|required)|\/login|unauthori[sz]ed|authenticat|api[ _-]?key|no auth type|invalid auth|(token|session).{0,12}expired|refresh token.{0,20}(already used|revoked)|sign in again/i,
  ],
  [
    'model',
    /model.{0,80}(not (be )?found|does not exist|not exist|unavailable|not supported)|(invalid|unknown) model|model_not_found/i,
  ],
  [
    'limit',
    /overloaded|high demand|(no|at) capacity|internal (server )?error|server had an error|service unavailable|bad gateway/i,
  ],
  [
    'limit',
    /ENOTFOUND|EAI_AGAIN|ECONN(REFUSED|RESET)|ENETUNREACH|ETIMEDOUT|fetch failed|connection error|unable to connect|stream disconnected|error sending request/i,
  ],
]

const statuses: Record<number, FailureKind> = {
  401: 'login',
  402: 'credit',
  403: 'login',
  404: 'model',
  408: 'limit',
  429: 'limit',
}
const statedStatus = /(?:^|status:? |HTTP |API Error: |error: |code:? )([45]\d\d)\b/im

/** Sorts what an agent said on its error channel. It must never be given an answer or a tool's output. */
export function kindOf({kind, message, status = Number(message.match(statedStatus)?.[1])}: AgentError): FailureKind {
  const text = message.replaceAll('’', "'").replace(/\s+/g, ' ')
  const byStatus = statuses[status] ?? (status >= 500 ? 'limit' : 'other')
  return kind ?? wordings.find(([, pattern]) => pattern.test(text))?.[0] ?? byStatus
}

const ownCap = /\bmax(imum)? (number of |session )?(turns|budget)\b/i

/**
 * True for what only looks like an error: the model's own answer, which a decoder marks as `other`, or a cap that the
 * user has set on an attempt. To go again for free would multiply that cap.
 */
export function isOwnDoing({kind, message}: AgentError): boolean {
  return kind === 'other' || ownCap.test(message)
}
