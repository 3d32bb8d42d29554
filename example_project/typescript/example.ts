// First write the types: npx openapi-typescript http://127.0.0.1:8000/api/schema/ -o schema.d.ts
import createClient from "openapi-fetch";
import type { paths } from "./schema.js";

interface ChatMessage {
  role: "user" | "assistant";
  content: string;
}

export async function tour(baseUrl: string, key: string): Promise<string[]> {
  const api = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${key}` } });
  const path = { agent_id: "support:42" };

  const { data: entry, error } = await api.POST("/api/agents/{agent_id}/entries/", {
    params: { path },
    body: { statement: "Dana prefers email", subjects: ["dana"], metadata: { ticket: 7 } },
  });
  if (error) throw new Error(`${error.code}: ${error.detail}`);

  await api.POST("/api/agents/{agent_id}/entries/{entry_id}/supersede/", {
    params: { path: { ...path, entry_id: entry.id } },
    body: { statement: "Dana prefers calls" },
  });

  const batch = await api.POST("/api/agents/{agent_id}/entries/batch/", {
    params: { path },
    body: { claims: [{ statement: "Dana has a cat", subjects: ["dana"] }] },
  });

  const history: ChatMessage[] = [{ role: "assistant", content: "Where do you live?" }];
  await api.POST("/api/agents/{agent_id}/messages/", {
    params: { path },
    body: {
      conversation_id: "c-7",
      messages: [...history, { role: "user", name: "Dana", content: "I live in Lima." }],
    },
  });

  const diet = await api.PUT("/api/agents/{agent_id}/beliefs/{key}/", {
    params: { path: { ...path, key: "diet" } },
    body: { value: { eats: ["fish"] } },
  });

  const sheet = await api.GET("/api/agents/{agent_id}/sheet/", {
    params: { path, query: { subject: ["dana"], limit: 5 } },
  });
  if (batch.error || diet.error || sheet.error) throw new Error("A call failed.");

  return [
    `ticket ${entry.metadata.ticket}, ${batch.data.length} more, diet v${diet.data.record.version}`,
    ...sheet.data.claims.map((claim) => claim.statement).sort(),
  ];
}
