import { PRESETS, type ServerName } from './presets'

/** What the user set, each trimmed and absent when empty. */
export type ServerSettings = {
  baseUrl?: string
  model?: string
  /** Given for whatever address is in use. */
  apiKey?: string
  /** From TYPESAFE_BASE_URL, which moves Jev's preset as it moves TypeSafe's SDKs. */
  presetUrl?: string
  /** From the preset's variables, and so only for its address: `presetUrl`, if there is one. */
  presetKey?: string
  presetModel?: string
  /** A variable that a repository has overwritten, and with which the user may have kept prompts from TypeSafe. */
  hiddenVariable?: string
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

/** Laya needs shorter questions than Jev, and ollaya has no model by Jev's name. */
function isLaya(url: string, model: string | undefined): boolean {
  return model ? /^laya\b/i.test(model) : isLoopback(url) && new URL(url).port === new URL(PRESETS.laya.baseUrl).port
}

/** Where a System One judge is asked and with which key, or why it must not be. Jev's variables may lead to Laya. */
export function resolveServer(chosen: ServerName, settings: ServerSettings): Server {
  const { baseUrl, presetUrl, hiddenVariable } = settings
  if (hiddenVariable && !baseUrl) {
    return { name: chosen, problem: `not asked, as this repository's settings may hide your ${hiddenVariable}` }
  }
  const variablesUrl = endpointOf(presetUrl ?? PRESETS[chosen].baseUrl)
  const url = baseUrl ? endpointOf(baseUrl) : variablesUrl
  if (typeof url !== 'string') return { name: chosen, ...url }

  const variables = url === variablesUrl && !hiddenVariable ? settings : {}
  const model = settings.model ?? variables.presetModel
  const name = variables.presetUrl && isLaya(url, model) ? 'laya' : chosen
  const preset = PRESETS[name]
  if (settings.proxy && url.startsWith('http:') && !isExempt(url, settings.proxy.noProxy)) {
    return { name, problem: `not asked, as the proxy would read the prompt: add ${new URL(url).hostname} to NO_PROXY` }
  }

  const isPresetAddress = url === preset.baseUrl + PATH
  const key = settings.apiKey ?? variables.presetKey
  if (!key && isPresetAddress && preset.isKeyRequired) {
    const fix = settings.presetKey ? `${preset.keyVariable} may be for another address` : `set ${preset.keyVariable}`

    return { name, problem: `no API key for ${name}: ${fix}` }
  }
  if (key && !/^[!-~]+$/.test(key))
    return { name, problem: 'API key holds a space or a stray character: copy it again' }

  return { name, url, model: model ?? preset.model, key, isPresetAddress }
}

export const destinationOf = (server: Server): string =>
  'problem' in server ? server.problem : `prompts go to ${new URL(server.url).origin}`
