/** Anthropic's Messages API, streamed. `shellCall` turns a command into the agent's own tool call. */
export function anthropicModel(shellCall) {
  return {
    read(path, body) {
      if (path !== '/v1/messages') return undefined
      const blocks = body.messages.flatMap(({content}) =>
        typeof content === 'string' ? {type: 'text', text: content} : content,
      )
      return {
        prompt: blocks.flatMap((block) => block.text ?? []).join('\n'),
        hasToolResult: blocks.some((block) => block.type === 'tool_result'),
      }
    },

    write({sh, say}, body) {
      const {name, input} = shellCall(sh)
      const [block, delta] = sh
        ? [
            {type: 'tool_use', id: 'toolu_1', name, input: {}},
            {type: 'input_json_delta', partial_json: JSON.stringify(input)},
          ]
        : [
            {type: 'text', text: ''},
            {type: 'text_delta', text: say},
          ]
      const usage = {input_tokens: 300, output_tokens: 1}
      return [
        {
          type: 'message_start',
          message: {
            id: `msg_${body.messages.length}`,
            type: 'message',
            role: 'assistant',
            model: body.model,
            content: [],
            usage,
          },
        },
        {type: 'content_block_start', index: 0, content_block: block},
        {type: 'content_block_delta', index: 0, delta},
        {type: 'content_block_stop', index: 0},
        {type: 'message_delta', delta: {stop_reason: sh ? 'tool_use' : 'end_turn'}, usage: {output_tokens: 50}},
        {type: 'message_stop'},
      ]
        .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
        .join('')
    },
  }
}
