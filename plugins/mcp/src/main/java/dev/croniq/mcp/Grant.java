package dev.croniq.mcp;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Credential;
import dev.croniq.plugin.operations.Scope;
import java.util.List;

/**
 * What a credential may do through MCP. Its two MCP scopes stand for those of the tools, and its other scopes count
 * for nothing, so that an assistant is no admin even with an admin's key.
 *
 * @param readOnly whether the connection asked to be kept from changing anything
 */
record Grant(Caller holder, boolean readOnly) {
    /** Is asked once the body is in, so that a slow sender cannot act on a key that was revoked meanwhile. */
    static Grant of(Credential credential, boolean readOnly) {
        if (credential.isRevoked()) {
            throw OperationException.unauthorized("the credential was revoked, has expired or has changed");
        }
        return new Grant(credential.caller(), readOnly);
    }

    boolean offers(Tool tool) {
        return tool.effect() == Tool.Effect.READS
                || (!readOnly && holder.rights().stream().anyMatch(share -> share.has(Scope.MCP_WRITE)));
    }

    /** The same identity and limits, with the scope of the tool's operation. */
    Caller callerOf(Tool tool) {
        if (!offers(tool)) {
            throw OperationException.forbidden(
                    readOnly
                            ? "this connection is read-only; start `croniq mcp` with --mutations, or take read_only out of the URL"
                            : "%s lacks the scope %s; an admin can add it".formatted(holder.name(), Scope.MCP_WRITE));
        }
        // A plan may need its holder's grants, but an assistant sets no command.
        return tool.effect() == Tool.Effect.READS
                ? holder.at(Scope.MCP_READ).with(tool.scopes(), null)
                : holder.at(Scope.MCP_WRITE).with(tool.scopes(), null).withGrants(List.of());
    }
}
