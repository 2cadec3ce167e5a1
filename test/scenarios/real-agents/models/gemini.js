/** Google's Gemini API, streamed. `shellCall` turns a command into the agent's own tool call. */
export function geminiModel(shellCall) {
  return {
    read(path, body) {
      if (!path.endsWith(':streamGenerateContent')) return undefined
      const parts = body.contents.flatMap((content) => content.parts)
      return {
        prompt: parts.flatMap((part) => part.text ?? []).join('\n'),
        hasToolResult: parts.some((part) => part.functionResponse),
      }
    },

    write({sh, say}) {
      const parts = [sh ? {functionCall: shellCall(sh)} : {text: say}]
      const chunk = {
        candidates: [{index: 0, content: {role: 'model', parts}, finishReason: 'STOP'}],
        usageMetadata: {promptTokenCount: 300, candidatesTokenCount: 50, totalTokenCount: 350},
      }
      return `data: ${JSON.stringify(chunk)}\n\n`
    },
  }
}
