/** OpenAI's Responses API, streamed. `shellCall` turns a command into the agent's own tool call. */
export function responsesModel(shellCall) {
  return {
    read(path, body) {
      if (path !== '/v1/responses') return undefined
      const parts = body.input.flatMap((item) => item.content ?? [])
      return {
        prompt: parts.flatMap((part) => part.text ?? []).join('\n'),
        hasToolResult: body.input.some((item) => item.type === 'function_call_output'),
      }
    },

    write({sh, say}, body) {
      const {name, input} = shellCall(sh)
      const item = sh
        ? {type: 'function_call', id: 'fc_1', call_id: 'call_1', name, arguments: JSON.stringify(input)}
        : {type: 'message', id: 'msg_1', role: 'assistant', content: [{type: 'output_text', text: say}]}
      const id = `resp_${body.input.length}`
      const usage = {input_tokens: 300, output_tokens: 50, total_tokens: 350}
      return [
        {type: 'response.created', response: {id}},
        {type: 'response.output_item.done', output_index: 0, item},
        {type: 'response.completed', response: {id, usage}},
      ]
        .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
        .join('')
    },
  }
}
