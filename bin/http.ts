import { isLoopback } from '../src/judges/server'
import type { Post } from '../src/judges/systemone'

/** A verdict is under 2 kB. */
const MAX_BODY_BYTES = 1024 * 1024

/** Posts through the proxy that `env` names, unless the address is this machine's. */
export function httpPost(env: NodeJS.ProcessEnv): Post {
  return async ({ url, headers, body, timeoutMs }) => {
    const signal = AbortSignal.timeout(timeoutMs)
    // Loading undici takes longer than a whole command that needs no remote judge.
    const { Agent, EnvHttpProxyAgent, request } = await import('undici')
    // The socket's own signal ends a connection that is still being made, which the request's does not.
    const limits = { maxResponseSize: MAX_BODY_BYTES, connect: { signal } }
    const dispatcher = isLoopback(url)
      ? new Agent(limits)
      : new EnvHttpProxyAgent({
          ...limits,
          httpProxy: env.http_proxy ?? env.HTTP_PROXY,
          httpsProxy: env.https_proxy ?? env.HTTPS_PROXY,
          noProxy: env.no_proxy ?? env.NO_PROXY,
        })
    try {
      const response = await request(url, { method: 'POST', headers, body, signal, dispatcher })

      return { status: response.statusCode, text: await response.body.text() }
    } finally {
      await dispatcher.destroy()
    }
  }
}
