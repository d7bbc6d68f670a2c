import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import { RouteError } from '../../http/route-error.ts';

export interface AccessRules {
  /** The address that the server listens on. */
  host: string;
  apiKey: string | undefined;
  origins: readonly string[];
}

const LOOPBACK_NAME = /^(localhost|127(\.\d{1,3}){3}|::1)$/i;

/** How a container reaches its host, under Docker, Podman and the like. Nobody can register a name under `.internal`. */
const CONTAINER_HOST_NAME = /^(host|gateway)\.[a-z-]+\.internal$/;
/** Names that public DNS never answers for: one with no dot, as a Compose service has, and the reserved endings. */
const PRIVATE_NAME = /^[\w-]+$|\.(internal|local|localhost|home\.arpa)$/;

/** A name that is not ours may be a site that has pointed its DNS at this machine. */
export function checkHost(header: string | undefined, { host, apiKey }: AccessRules): void {
  const name = hostnameOf(`http://${header ?? ''}`);
  if (LOOPBACK_NAME.test(name) || CONTAINER_HOST_NAME.test(name) || name === host.toLowerCase()) return;
  if (LOOPBACK_NAME.test(host)) {
    throw new RouteError(403, `The host "${header}" is refused. Call this server as 127.0.0.1 or localhost.`);
  }
  // Such a site can neither use a bare address or a private name, nor know the key.
  if (isIP(name) || PRIVATE_NAME.test(name) || apiKey !== undefined) return;
  throw new RouteError(403, `The host "${header}" is refused. Use the IP address, or set an API key.`);
}

/** Otherwise any site that the user visits could run the model. */
export function checkOrigin(origin: string, { origins }: AccessRules): void {
  if (LOOPBACK_NAME.test(hostnameOf(origin)) || origins.includes(origin) || origins.includes('*')) return;
  throw new RouteError(403, `The origin "${origin}" is not among those that this server allows.`);
}

export function checkApiKey(headers: IncomingHttpHeaders, { apiKey }: AccessRules): void {
  if (apiKey === undefined) return;
  const given = [/^Bearer +(.*)$/i.exec(headers.authorization ?? '')?.[1], headers['x-api-key']];
  if (given.some((key) => typeof key === 'string' && timingSafeEqual(digest(key), digest(apiKey)))) return;
  const message = 'The API key is missing or wrong. Send it as "Authorization: Bearer KEY".';
  throw new RouteError(401, message, 'invalid_api_key');
}

function hostnameOf(url: string): string {
  return URL.canParse(url) ? new URL(url).hostname.replace(/^\[|\]$/g, '') : '';
}

/** Of equal length whatever the key, so that the time of a comparison tells nothing. */
function digest(key: string): Buffer {
  return createHash('sha256').update(key).digest();
}
