// The host for a page that the server serves. News arrives as the answer to a request that waits for it.
import type { Host, HostEvent, Requests, Spot } from './protocol';
import { onSystemThemeChange, systemTheme } from './system-theme';

interface News {
  revision: number;
  cursor: Spot | null;
  deleted: boolean;
}

export function browserHost(): Host {
  return {
    async ask<Type extends keyof Requests>(type: Type, details: Requests[Type][0]) {
      // Over LSP, an editor cannot be shown a place without moving its cursor.
      if ('focus' in details && !details.focus) return null;
      return await post('ask', { type, ...details });
    },
    listen(listener) {
      onSystemThemeChange(() => listener({ type: 'changed' }));
      const reason = 'The file was closed, so this picture no longer follows it.';
      follow(listener).catch(() => listener({ type: 'detached', reason }));
    },
    theme: systemTheme,
  };
}

async function follow(listener: (event: HostEvent) => void): Promise<never> {
  let known: News = { revision: 0, cursor: null, deleted: false };
  for (;;) {
    const news = (await post('wait', known)) as News;
    if (news.revision !== known.revision) listener({ type: 'changed' });
    if (news.deleted !== known.deleted)
      listener({ type: 'detached', reason: news.deleted ? 'The file was deleted. This is its last picture.' : null });
    if (news.cursor && JSON.stringify(news.cursor) !== JSON.stringify(known.cursor))
      listener({ type: 'cursor', cursor: news.cursor });
    known = news;
  }
}

async function post(path: string, body: unknown): Promise<unknown> {
  const response = await fetch(path, { method: 'POST', body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
