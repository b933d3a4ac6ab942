package dev.kafkaiddoctor.model;

import dev.kafkaiddoctor.kafka.HostPort;
import dev.kafkaiddoctor.kafka.Listener;
import dev.kafkaiddoctor.kafka.Mode;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** A config's listeners, with the defaults that Kafka fills in. */
public record Listeners(NodeConfig config) {
  public static final List<String> PROTOCOLS =
      List.of("PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL");

  private static final String PLAINTEXT = "PLAINTEXT";
  private static final int DEFAULT_PORT = 9092;

  public List<Listener> bound() {
    return config.has(Keys.LISTENERS)
        ? config.parsed(Keys.LISTENERS, Listener::parse)
        : List.of(new Listener(PLAINTEXT, new HostPort("", DEFAULT_PORT)));
  }

  public List<String> controllerNames() {
    List<String> names = config.items(Keys.CONTROLLER_LISTENERS);
    return names.contains("") ? names.stream().filter(name -> !name.isEmpty()).toList() : names;
  }

  public boolean isForController(Listener listener) {
    return controllerNames().contains(listener.name());
  }

  /** What the broker registers. Without advertised.listeners it is what the broker binds. */
  public List<Listener> advertisedByBroker() {
    List<Listener> all = config.has(Keys.ADVERTISED_LISTENERS) ? explicitlyAdvertised() : bound();
    return all.stream().filter(listener -> !isForController(listener)).toList();
  }

  public List<Listener> explicitlyAdvertised() {
    return config.parsed(Keys.ADVERTISED_LISTENERS, Listener::parse);
  }

  public String interBrokerName() {
    return config
        .text(Keys.INTER_BROKER_LISTENER)
        .or(() -> config.text(Keys.INTER_BROKER_SECURITY))
        .orElse(PLAINTEXT)
        .toUpperCase(Locale.ROOT);
  }

  /** The security protocol of each listener name. */
  public Map<String, String> protocols() {
    return config.memo().get(Listeners.class, this, Listeners::mapProtocols);
  }

  private Map<String, String> mapProtocols() {
    Map<String, String> protocols = new LinkedHashMap<>();
    for (String item : config.items(Keys.PROTOCOL_MAP)) {
      String pair = item.toUpperCase(Locale.ROOT);
      int colon = pair.lastIndexOf(':');
      if (colon >= 0) {
        protocols.put(pair.substring(0, colon).trim(), pair.substring(colon + 1).trim());
      }
    }
    if (!config.has(Keys.PROTOCOL_MAP)) {
      PROTOCOLS.forEach(protocol -> protocols.put(protocol, protocol));
      if (config.mode() == Mode.KRAFT && !namesSecureListener()) {
        controllerNames().forEach(name -> protocols.put(name, PLAINTEXT));
      }
    }
    return Collections.unmodifiableMap(protocols);
  }

  private boolean namesSecureListener() {
    return Stream.concat(controllerNames().stream(), bound().stream().map(Listener::name))
        .anyMatch(name -> PROTOCOLS.contains(name) && !name.equals(PLAINTEXT));
  }
}
