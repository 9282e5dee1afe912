import { PRESETS, type ServerName } from './presets'

/** What the user set, each trimmed and absent when empty. */
export type ServerSettings = {
  baseUrl?: string
  model?: string
  /** Given for whatever address is in use. */
  apiKey?: string
  /** From the preset's variable, and so for the preset's address only. */
  presetKey?: string
  /** Set when the transport sends even this machine's requests through a proxy, except to the hosts in `noProxy`. */
  proxy?: { noProxy: string }
}

export type Target = { name: ServerName; url: string; model: string; key?: string; isPresetAddress: boolean }

export type Server = Target | { name: ServerName; problem: string }

const PATH = '/v1/systemone'
const LOOPBACK_HOSTS = ['localhost', '127.0.0.1', '[::1]']

export const isLoopback = (url: string): boolean => LOOPBACK_HOSTS.includes(new URL(url).hostname)

/** No problem quotes the address, which may hold a password. */
function endpointOf(baseUrl: string): string | { problem: string } {
  if (!/^https?:\/\//i.test(baseUrl) || !URL.canParse(baseUrl)) {
    return { problem: 'address is no URL: write it as https://host or http://localhost:port' }
  }
  const { protocol, origin, pathname, username, password, search } = new URL(baseUrl)
  if (protocol !== 'https:' && !isLoopback(baseUrl)) {
    return { problem: 'address refused: use https, or http to this machine' }
  }
  if (username || password || search) return { problem: 'address refused: leave out the login and the query' }

  return origin + pathname.replace(/(?:\/v1(?:\/systemone)?)?\/*$/, '') + PATH
}

function isExempt(url: string, noProxy: string): boolean {
  const { hostname, host } = new URL(url)

  return noProxy
    .toLowerCase()
    .split(/[\s,]+/)
    .some(entry => entry === '*' || entry === host || entry === hostname || `[${entry}]` === hostname)
}

/** Where a System One judge is asked and with which key, or why it must not be. */
export function resolveServer(name: ServerName, settings: ServerSettings): Server {
  const preset = PRESETS[name]
  const url = endpointOf(settings.baseUrl ?? preset.baseUrl)
  if (typeof url !== 'string') return { name, ...url }
  if (settings.proxy && url.startsWith('http:') && !isExempt(url, settings.proxy.noProxy)) {
    return { name, problem: `not asked, as the proxy would read the prompt: add ${new URL(url).hostname} to NO_PROXY` }
  }

  const isPresetAddress = url === preset.baseUrl + PATH
  const key = settings.apiKey ?? (isPresetAddress ? settings.presetKey : undefined)
  if (!key && isPresetAddress && preset.isKeyRequired) {
    return { name, problem: `no API key for ${name}: set ${preset.keyVariable}` }
  }
  if (key && !/^[!-~]+$/.test(key))
    return { name, problem: 'API key holds a space or a stray character: copy it again' }

  return { name, url, model: settings.model ?? preset.model, key, isPresetAddress }
}
