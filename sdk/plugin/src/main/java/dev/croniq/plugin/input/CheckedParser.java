package dev.croniq.plugin.input;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import dev.croniq.plugin.OperationException;
import dev.croniq.runner.common.Text;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Refuses what JSON allows but a store cannot keep. One such value would fail a commit that others share. */
final class CheckedParser extends JsonParserDelegate {
    /** What a job wrote is mended instead: runners do not send a refused result again, so it would be lost. */
    private static final Set<String> OUTPUT_FIELDS = Set.of("error", "message");

    private boolean mending;

    CheckedParser(JsonParser parser) {
        super(parser);
    }

    @Override
    public @Nullable JsonToken nextToken() throws IOException {
        JsonToken token = delegate.nextToken();
        mending = false;
        if (token == JsonToken.VALUE_STRING || token == JsonToken.FIELD_NAME) {
            check(delegate.getText());
        } else if ((token == JsonToken.VALUE_NUMBER_INT && getNumberType() == NumberType.BIG_INTEGER)
                || (token == JsonToken.VALUE_NUMBER_FLOAT && !Double.isFinite(getDoubleValue()))) {
            throw refusal("is too large a number");
        } else if (token != null && token.isStructStart() && depth() > Requests.MAX_DEPTH) {
            // Only a parser of text has this limit built in.
            throw refusal("is nested too deeply");
        }
        return token;
    }

    @Override
    public @Nullable String getText() throws IOException {
        String text = delegate.getText();
        return mending ? Text.clean(text) : text;
    }

    private int depth() {
        int depth = 0;
        for (JsonStreamContext at = getParsingContext(); at != null && !at.inRoot(); at = at.getParent()) {
            depth++;
        }
        return depth;
    }

    private void check(String text) throws IOException {
        for (int i = 0; i < text.length(); ) {
            int point = text.codePointAt(i);
            if (Text.isUnfit(point)) {
                mending = hasToken(JsonToken.VALUE_STRING) && OUTPUT_FIELDS.contains(String.valueOf(currentName()));
                if (mending) {
                    return;
                }
                throw refusal(
                        point == 0
                                ? "holds a NUL character"
                                : "holds half of a surrogate pair, which is not Unicode text");
            }
            i += Character.charCount(point);
        }
    }

    private OperationException refusal(String problem) {
        return Complaints.at(Complaints.position(this), "invalid_value", problem);
    }
}
