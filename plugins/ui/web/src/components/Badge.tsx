import type { ReactNode } from "react";

export type Tone = "good" | "bad" | "warn" | "busy" | "plain";

export function Badge({ tone = "plain", children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <span className="badge" data-tone={tone}>
      {children}
    </span>
  );
}

export function Tags({ tags }: { tags: readonly string[] }): ReactNode {
  return (
    tags.length > 0 && (
      <span className="tags">
        {tags.map((tag) => (
          <span key={tag} className="tag">
            {tag}
          </span>
        ))}
      </span>
    )
  );
}
