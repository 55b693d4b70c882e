const MB = 1024 * 1024;

export const LIMITS = {
  /** One console log, JSON document, JSON line or mail message: anything that is read whole. */
  itemBytes: 50 * MB,
  /** One upload or API request body, as sent. */
  uploadBytes: 256 * MB,
  /** The JSON body of any other API request. */
  jsonBodyBytes: 10 * MB,
  /** One streamed file, such as a mailbox or JSON Lines, after decompression. */
  fileBytes: 4096 * MB,
  /** Real logs and mail compress less than 50-fold. */
  gzipRatio: 200,
} as const;

export function formatBytes(bytes: number): string {
  if (bytes >= 1024 * MB) return `${+(bytes / 1024 / MB).toFixed(1)} GB`;
  return bytes >= MB ? `${+(bytes / MB).toFixed(1)} MB` : `${Math.ceil(bytes / 1024)} KB`;
}
