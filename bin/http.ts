import { Agent, EnvHttpProxyAgent, request } from 'undici'
import { isLoopback } from '../src/judges/server'
import type { Post } from '../src/judges/systemone'

/** A verdict is under 2 kB. */
const MAX_BODY_BYTES = 1024 * 1024

/** Posts through the proxy that `env` names, unless the address is this machine's. */
export function httpPost(env: NodeJS.ProcessEnv): Post {
  return async ({ url, headers, body, timeoutMs }) => {
    const signal = AbortSignal.timeout(timeoutMs)
    // A request's signal takes effect only once it has a connection, so the sockets and the tunnel get it too.
    const connect = { signal, timeout: timeoutMs }
    const limits = { maxResponseSize: MAX_BODY_BYTES, connect }
    const dispatcher = isLoopback(url)
      ? new Agent(limits)
      : new EnvHttpProxyAgent({
          ...limits,
          proxyTls: connect,
          requestTls: connect,
          httpProxy: env.http_proxy ?? env.HTTP_PROXY,
          httpsProxy: env.https_proxy ?? env.HTTPS_PROXY,
          noProxy: env.no_proxy ?? env.NO_PROXY,
        })
    signal.addEventListener('abort', () => void dispatcher.destroy())
    try {
      const response = await request(url, { method: 'POST', headers, body, signal, dispatcher })

      return { status: response.statusCode, text: await response.body.text() }
    } finally {
      await dispatcher.destroy()
    }
  }
}
