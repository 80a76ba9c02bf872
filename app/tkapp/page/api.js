// Requests to the server, and what to do when it is gone.

import { setState, show, sleep } from "./dom.js";

const RETRY_MILLISECONDS = 1000;

/** The server answered, and said no. */
export class Refused extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.stale = status === 409;
  }
}

/** The server did not answer. */
export class Unreachable extends Error {}

/** @param {string} id */
export const gamePath = (id) => `/api/games/${encodeURIComponent(id)}`;

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @template T
 * @param {string} path
 * @param {RequestInit} options
 * @returns {Promise<T>}
 */
export async function request(path, options = {}) {
  let response;
  let text;
  try {
    response = await fetch(path, { cache: "no-store", ...options });
    text = await response.text();
  } catch {
    options.signal?.throwIfAborted();
    throw new Unreachable("The server is not answering. Is “tk play” still running?");
  }
  const body = text && response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : null;
  if (!response.ok) throw new Refused(body?.error ?? `The server failed (${response.status}).`, response.status);
  return body;
}

/**
 * @template T
 * @param {string} path
 * @param {object} body
 * @param {AbortSignal} signal
 * @returns {Promise<T>}
 */
export function post(path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  return request(path, { method: "POST", headers, body: JSON.stringify(body), signal });
}

/**
 * Fetch something, waiting behind a banner for as long as the server is away.
 * @template T
 * @param {string} path
 * @param {AbortSignal} signal
 * @returns {Promise<T>}
 */
export async function patiently(path, signal) {
  for (let lost = false; ; lost = true) {
    try {
      const body = await request(path, { signal });
      if (lost) show("banner");
      return /** @type {T} */ (body);
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
      setState("offline");
      show("banner", "The server is not answering. Every move is saved: run “tk play” again, and this page carries on.");
      await sleep(RETRY_MILLISECONDS);
    }
  }
}
