package dev.croniq.schedule;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What stands between a {@code BEGIN} and its {@code END} in a calendar file. Names are in upper case. */
record IcsComponent(String name, List<Property> properties, List<IcsComponent> parts) {
    record Property(String name, Map<String, String> parameters, String value) {
        /** One for each value of its list. */
        List<Property> each() {
            return Vocabulary.split(value.replace(',', ' ')).stream()
                    .map(this::with)
                    .toList();
        }

        Property with(String other) {
            return new Property(name, parameters, other);
        }
    }

    static IcsComponent empty(String name) {
        return new IcsComponent(name, new ArrayList<>(), new ArrayList<>());
    }

    List<IcsComponent> parts(String kind) {
        return parts.stream().filter(part -> part.name.equals(kind)).toList();
    }

    List<Property> all(String wanted) {
        return properties.stream()
                .filter(property -> property.name.equals(wanted))
                .toList();
    }

    Optional<Property> first(String wanted) {
        return properties.stream()
                .filter(property -> property.name.equals(wanted))
                .findFirst();
    }

    /** Empty if it has no such property. */
    String value(String wanted) {
        return first(wanted).map(Property::value).orElse("");
    }
}
