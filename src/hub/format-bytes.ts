/** In decimal units, as model hubs and download managers give them. */
export function formatBytes(bytes: number): string {
  const megabytes = Math.round(bytes / 1e6);
  if (megabytes >= 1000) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes >= 1e6 ? `${megabytes} MB` : `${Math.ceil(bytes / 1e3)} kB`;
}
