package dev.croniq.schedule;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import de.focus_shift.jollyday.core.HolidayManager;
import de.focus_shift.jollyday.core.ManagerParameter;
import de.focus_shift.jollyday.core.ManagerParameters;
import de.focus_shift.jollyday.core.configuration.ConfigurationProviderManager;
import de.focus_shift.jollyday.jackson.JacksonConfiguration;
import de.focus_shift.jollyday.jackson.mapping.Configuration;
import de.focus_shift.jollyday.jackson.mapping.Sources;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * Reads Jollyday's files with the JDK's XML parser. Jollyday's own readers need Jackson's XML module or JAXB, and Spring
 * answers in XML as soon as it finds one of those on an application's class path.
 */
final class HolidayFiles {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.UNWRAP_SINGLE_VALUE_ARRAYS)
            .withConfigOverride(Sources.class, links -> links.setIsIgnoredType(true))
            .build();

    private static final Map<String, HolidayManager> COUNTRIES = new ConcurrentHashMap<>();

    private HolidayFiles() {}

    static HolidayManager of(String country) {
        return COUNTRIES.computeIfAbsent(country, HolidayFiles::load);
    }

    private static HolidayManager load(String country) {
        ManagerParameter parameters = ManagerParameters.create(country);
        new ConfigurationProviderManager().mergeConfigurationProperties(parameters);
        try (InputStream file = parameters.createResourceUrl().openStream()) {
            XMLStreamReader xml = XMLInputFactory.newDefaultFactory().createXMLStreamReader(file);
            xml.nextTag();
            var rules = new JacksonConfiguration(MAPPER.treeToValue(element(xml), Configuration.class));
            var manager = Class.forName(parameters.getManagerImplClassName())
                    .asSubclass(HolidayManager.class)
                    .getConstructor()
                    .newInstance();
            manager.setConfigurationService(same -> rules);
            manager.init(parameters);
            return manager;
        } catch (IOException | XMLStreamException | ReflectiveOperationException e) {
            throw new IllegalStateException("cannot read the holidays of " + country, e);
        }
    }

    /** Its text if it has any, or else its attributes, and its children as lists. */
    private static JsonNode element(XMLStreamReader xml) throws XMLStreamException {
        ObjectNode members = MAPPER.createObjectNode();
        for (int i = 0; i < xml.getAttributeCount(); i++) {
            members.put(xml.getAttributeLocalName(i), xml.getAttributeValue(i));
        }
        StringBuilder text = new StringBuilder();
        while (xml.next() != XMLStreamReader.END_ELEMENT) {
            if (xml.isCharacters()) {
                text.append(xml.getText());
            } else if (xml.isStartElement()) {
                members.withArrayProperty(xml.getLocalName()).add(element(xml));
            }
        }
        return text.toString().isBlank()
                ? members
                : TextNode.valueOf(text.toString().strip());
    }
}
