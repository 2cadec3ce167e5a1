/** OpenAI's Chat Completions API, streamed. `shellCall` turns a command into the agent's own tool call. */
export function chatCompletionsModel(shellCall) {
  return {
    read(path, {messages}) {
      if (path !== '/v1/chat/completions') return undefined
      return {
        prompt: messages
          .flatMap(({content}) => content ?? [])
          .map((part) => part.text ?? part)
          .join('\n'),
        hasToolResult: messages.some(({role}) => role === 'tool'),
      }
    },

    write(reply, body) {
      // A request without tools is a side job, such as naming the conversation.
      const {sh, say} = body.tools?.length ? reply : {say: 'A title'}
      const {name, input} = typeof sh === 'object' ? sh : shellCall(sh)
      const call = {index: 0, id: 'call_1', type: 'function', function: {name, arguments: JSON.stringify(input)}}
      const delta = {role: 'assistant', ...(sh ? {tool_calls: [call]} : {content: say})}
      const head = {id: `chat_${body.messages.length}`, object: 'chat.completion.chunk', created: 1, model: body.model}
      return [
        {choices: [{index: 0, delta, finish_reason: null}]},
        {
          choices: [{index: 0, delta: {}, finish_reason: sh ? 'tool_calls' : 'stop'}],
          usage: {prompt_tokens: 300, completion_tokens: 50, total_tokens: 350},
        },
      ]
        .map((chunk) => JSON.stringify({...head, ...chunk}))
        .concat('[DONE]')
        .map((data) => `data: ${data}\n\n`)
        .join('')
    },
  }
}
