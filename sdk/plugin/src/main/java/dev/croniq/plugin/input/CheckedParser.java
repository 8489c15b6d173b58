package dev.croniq.plugin.input;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import dev.croniq.plugin.OperationException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Refuses what JSON allows but a store cannot keep. One such value would fail a commit that others share. */
final class CheckedParser extends JsonParserDelegate {
    CheckedParser(JsonParser parser) {
        super(parser);
    }

    @Override
    public @Nullable JsonToken nextToken() throws IOException {
        JsonToken token = delegate.nextToken();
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

    private int depth() {
        int depth = 0;
        for (JsonStreamContext at = getParsingContext(); at != null && !at.inRoot(); at = at.getParent()) {
            depth++;
        }
        return depth;
    }

    private void check(String text) {
        for (int i = 0; i < text.length(); ) {
            int point = text.codePointAt(i);
            if (point == 0) {
                throw refusal("holds a NUL character");
            }
            if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
                throw refusal("holds half of a surrogate pair, which is not Unicode text");
            }
            i += Character.charCount(point);
        }
    }

    private OperationException refusal(String problem) {
        return Complaints.at(Complaints.position(this), "invalid_value", problem);
    }
}
