# Settings that Kafka refuses.
log-dirs-wrong:
  logged:
    - Duplicate log directory found
    - At least one log directory must be defined
    - Configuration 'log.dirs' {}must not be empty
    - Multiple log directories (aka JBOD) are not supported
  lasting: true
  code: log-dirs-invalid
  summary: Kafka refuses the list of log dirs.
  fixes:
    correct log.dirs: Name each directory once, with no empty item. Several need metadata.version 3.7-IV2 in KRaft.
roles-missing:
  logged:
    - Missing required configuration "process.roles"
    - KAFKA_PROCESS_ROLES" is not set
    - requires at least one process role
  code: zookeeper-removed
  summary: "The config has no process.roles, which Kafka 4 needs: it has no ZooKeeper mode."
  fixes:
    go back to Kafka 3.9, if there is data:
      - Pin the release, or the image's tag, to 3.9 (Confluent 7.9).
      - Migrate to KRaft there, and upgrade afterwards.
    configure KRaft, if the node is new: Set process.roles, node.id and the quorum's address.
  recover: if there is data, and its ZooKeeper is gone
  caution: "Do not just add process.roles over ZooKeeper-mode data: Kafka would start and discard every partition."
mode-missing:
  logged:
    - Missing required configuration `zookeeper.connect`
    - Missing required configuration "zookeeper.connect"
    - been configured to work in either Raft or
    - KAFKA_ZOOKEEPER_CONNECT is required
    - "missing mandatory config: KAFKA_ZOOKEEPER_CONNECT"
  code: zookeeper-config-invalid
  cause: no-mode
  summary: &no-mode The config has no process.roles, and does not work as a ZooKeeper-mode one here.
  fixes: &choose-a-mode
    configure the mode that the data was written in:
      Set process.roles for KRaft; or set zookeeper.connect, and run no format step.
voters-wrong:
  logged:
    - be included in the set of voters
    - must contain a parseable set of
    - for configuration controller.quorum.voters
    - entry {} for the configuration controller.quorum.voters
    - Invalid configuration value for controller.quorum.voters
    - Failed to parse voter ID as an integer
    - controller.quorum.bootstrap.servers must
    - since it is not one of the voters
    - KRaft mode requires KAFKA_CFG_CONTROLLER_QUORUM_VOTERS
  code: quorum-config-invalid
  summary: controller.quorum.voters does not fit this node's ID and roles, or the quorum's other members.
  fixes:
    correct the voters:
      List every controller in controller.quorum.voters under its node.id, and no broker-only node; or format a dynamic
      quorum as such.
voter-at-wildcard:
  logged: Host string (0.0.0.0) is not routeable
  code: quorum-config-invalid
  cause: voter-at-wildcard
  summary: controller.quorum.voters has a voter at 0.0.0.0, which nobody can dial.
  fixes:
    correct the voters: Give each voter the name or address at which the other nodes reach it, or localhost for a sole one.
roles-wrong:
  logged: [Unknown process role, for configuration process.roles, Invalid KRaft process role, Duplicate role names found]
  code: quorum-config-invalid
  cause: unknown-role
  summary: process.roles takes only broker and controller, each once and in lower case.
  fixes:
    correct the roles: Set process.roles to broker, controller, or broker,controller.
migration-misconfigured:
  logged:
    - Both KRaft mode and Zookeeper modes are configured
    - does not support ZK migrations
    - Controller does not support registering ZK brokers
    - Cannot enable ZooKeeper migration
    - generation is incompatible with ZooKeeper migration
    - in KRaft mode, `zookeeper.connect` must also be set
    - Should not have ZK migrations enabled
    - when running in ZooKeeper migration mode
  code: migration-config-invalid
  summary: Kafka refuses the migration settings.
  fixes:
    correct the migration settings: Change the setting that the message names.
registration-out-of-phase:
  logged: [controller returned error BROKER_ID_NOT_REGISTERED, in pre-migration mode and cannot register]
  code: migration-phase
  summary: The controller refuses this broker in the migration's present phase.
  unless:
    migration-driver: migration-on-combined-node
  diagnose: see which phase the migration is in
migration-on-combined-node:
  code: migration-config-invalid
  summary: A KRaft broker shares its process with the controller that is to migrate from ZooKeeper, which refuses it.
  fixes:
    migrate with separate controllers:
      Put this broker back into ZooKeeper mode, and start new nodes with process.roles=controller for the migration.
migration-waits:
  role: retry
  logged: [waiting for brokers to register, Still waiting for ZK brokers, Still waiting for all controller nodes ready]
  until: migration-begun
  code: migration-phase
  cause: broker-left-behind
  summary: The migration has not begun, since the controller still waits for nodes to register as ready for it.
  doubt: [whether the migration will begin, the log shows no end of the wait]
  diagnose: see which phase the migration is in
  fixes:
    let every broker register:
      Restart each ZooKeeper-mode broker with zookeeper.metadata.migration.enable=true, controller.quorum.voters and
      controller.listener.names. The controllers need the first of these too.
migration-begun: {role: recovery, logged: [Starting ZK migration, Completed migration of metadata from Zoo]}
zookeeper-authorizer:
  logged:
    - "ClassNotFoundException: kafka.security.auth"
    - Class kafka.security.auth
    - because "connectString" is null
  code: zookeeper-setting-in-kraft
  summary: On a KRaft node, authorizer.class.name names an authorizer that only works with ZooKeeper.
  fixes:
    use KRaft's authorizer: Set it to org.apache.kafka.metadata.authorizer.StandardAuthorizer.
control-plane-in-kraft:
  logged: control.plane.listener.name is not supported in KRaft mode
  code: zookeeper-setting-in-kraft
  summary: A KRaft node has control.plane.listener.name, which only works with ZooKeeper.
  fixes:
    remove it: KRaft has the controller listener in its place.
format-in-zookeeper-mode:
  role: format-failure
  logged: Formatting is only supported for clusters in KRaft mode
  code: zookeeper-config-invalid
  summary: *no-mode
  fixes: *choose-a-mode
nothing-advertised:
  logged: There must be at least one {}advertised listener
  code: listener-config-invalid
  summary: The broker has nothing to advertise. Each of its listeners or advertised.listeners is in controller.listener.names.
  fixes:
    give it a listener for clients: Add one to listeners and advertised.listeners, and leave it out of controller.listener.names.
endpoint-taken:
  logged: in advertised listeners are already registered by broker
  code: listener-config-invalid
  cause: endpoint-taken
  summary: Another broker is registered with the address that this one advertises.
  fixes:
    advertise an address of its own: Correct advertised.listeners. If this broker's ID changed, restore that instead.
classic-protocol-disabled:
  logged: Disabling the 'classic' protocol is not supported
  code: setting-invalid
  summary: group.coordinator.rebalance.protocols lacks classic.
  fixes:
    correct the setting: Add classic to the list.
service-link-in-setting:
  logged: ["Error creating broker listeners from '{}tcp://", "Invalid value tcp://{} for configuration"]
  code: config-misread
  cause: service-links
  summary: A setting holds a tcp:// address, which Kubernetes puts in KAFKA_PORT for a Service named kafka.
  fixes:
    keep the variable out: "Set enableServiceLinks: false in the pod's spec, or give the Service another name."
advertises-wildcard:
  logged: cannot use the nonroutable meta-address
  code: listener-config-invalid
  cause: advertises-wildcard
  summary: A listener is advertised as 0.0.0.0, which nobody can dial.
  evidence:
    - Without advertised.listeners, Kafka advertises what listeners has.
    - Kafka 3.9.0 does so for the controller listener too, even where advertised.listeners names all the others.
  fixes:
    advertise a host that can be reached:
      - Name each broker listener in advertised.listeners, with the host that its clients use.
      - In listeners, leave the controller listener's host empty, as in CONTROLLER://:9093. It binds every interface too.
port-taken:
  logged: "Socket server failed to bind to {address}: Address {}in use"
  code: listener-config-invalid
  cause: port-taken
  summary: Another process already listens on {address|the port of a listener}.
  fixes:
    free the port, or use another:
      - [See which process it is. It may be an earlier run of this node., ss, -ltnp, "sport = :{port}"]
      - Stop that process, or change the port in listeners.
binds-foreign-address:
  logged:
    - "Socket server failed to bind to {address}: Cannot assign requested address"
    - "Socket server failed to bind to {address}: Can't assign requested address"
    - "Socket server failed to bind to {address}: Address not available"
    - "Socket server failed to bind to {address}: Unresolved address"
  code: listener-config-invalid
  cause: binds-foreign-address
  summary: A listener is bound to {address|an address}, which this host or container does not have.
  fixes:
    bind every interface, and only advertise that address:
      Leave the host empty in listeners, as in PLAINTEXT://:{port|9092}, and name {address|it} in advertised.listeners.
bind-failed:
  logged: "Socket server failed to bind to {address}: "
  code: listener-config-invalid
  summary: Kafka cannot listen on {address|the address of a listener}.
  fixes:
    correct the listener: In listeners, use an address of this host, and a free port above 1023.
listener-list-wrong:
  logged: [No security protocol defined for listener, Error creating broker listeners from, Unable to parse a listener name from]
  code: listener-config-invalid
  summary: An entry of listeners or advertised.listeners is malformed, or its name is not in listener.security.protocol.map.
  fixes:
    correct the listeners: Write each as NAME://host:port, and map each name to a security protocol.
listeners-wrong:
  logged:
    - two listeners on the same port
    - early.start.listeners contains listener
    - Invalid security protocol `
    - No controller.listener.names defined
    - must be empty when not running in KRaft mode
    - "Role 'controller' enabled but"
    - There are listeners bound to the same port
    - was specified in the environment variable KAFKA_CFG_LISTENERS
    - listener names must be equal to or a subset
    - must be a listener name defined in
    - Each listener must have a different
    - "controller.listener.names must "
    - not found in listener.security.protocol.map
    - listeners config must {} when process.roles
    - advertised.listeners config must not contain
    - Only one of inter.broker.listener.name and
    - is not supported on a KRaft controller
    - No listener or advertised hostname configuration
    - Missing environment variable KAFKA_LISTENERS
  code: listener-config-invalid
  summary: Kafka refuses the listener settings.
  fixes:
    correct the listeners: Change the setting that the message names.

# TLS and SASL, on a node or a client.
jaas-entry-missing:
  logged:
    - Could not find a '{entry}'{} entry in the JAAS configuration
    - Could not find a '{entry}' entry in this JAAS configuration
    - No serviceName defined in either JAAS or Kafka config
    - sasl.mechanism.inter.broker.protocol must be included in sasl.enabled.mechanisms
  code: security-config-invalid
  cause: missing
  summary: SASL is turned on, but its JAAS entry or its mechanism is not configured.
  evidence:
    - The entry that is missing is {entry}. It comes from sasl.jaas.config, or from the file in java.security.auth.login.config.
    - The default mechanism is GSSAPI, which needs Kerberos.
  fixes:
    configure the mechanism and its credentials:
      - On a node, set sasl.enabled.mechanisms, sasl.mechanism.inter.broker.protocol, sasl.mechanism.controller.protocol,
        and listener.name.LISTENER.MECHANISM.sasl.jaas.config for each SASL listener.
      - On a client, set sasl.mechanism and sasl.jaas.config.
jaas-garbled:
  logged:
    - Value not specified for key '{}' in JAAS config
    - JAAS config entry not terminated by semi-colon
    - Login module {}not specified in JAAS config
    - Invalid login module control flag
    - No LoginModule found for {class}
    - "unable to find LoginModule class: {class}"
  code: security-config-invalid
  cause: malformed
  summary: sasl.jaas.config or the JAAS file cannot be parsed, or names a login module that is not there.
  evidence: The module is {class}.
  fixes:
    correct the JAAS config: Write the module's class, then required, then each option with its value in double quotes,
      then a semicolon.
store-unreadable:
  logged:
    - Failed to load SSL keystore {file} of type
    - Failed to load PEM SSL keystore {file}
    - for configuration A client SSLEngine created with the provided settings can't connect
  unless: {password-refused: store-password-wrong}
  code: security-config-invalid
  cause: unreadable
  summary: Kafka cannot use {file|a store}, which ssl.keystore.location or ssl.truststore.location names.
  quote: cause
  fixes:
    correct the store's settings:
      Check its path, its type and its password, that Kafka's user can read it, and that the trust store has the authority
      that signed the node's own certificate.
password-refused: {role: trace, logged: password was incorrect}
store-password-wrong:
  logged: [Keystore was tampered with, keystore password was incorrect]
  code: security-config-invalid
  cause: unreadable
  summary: ssl.keystore.password or ssl.truststore.password does not open {file|its store}.
  fixes:
    correct the password: Try it with keytool -list. In a properties file, quotes and blanks at the end are part of it.
store-settings-unpaired:
  logged:
    - SSL key store is {}specified, but key store
    - SSL trust store is not specified, but
    - SSL key store password cannot be specified
    - SSL trust store password cannot be specified
  code: security-config-invalid
  cause: unreadable
  summary: ssl.keystore.password does not go with ssl.keystore.location, or ssl.truststore.password with
    ssl.truststore.location.
  fixes:
    set both or neither: A JKS or PKCS12 key store needs its password. A PEM store takes none, and a password needs a store.
principal-rule-garbled:
  logged: ["Invalid rule: `", "IllegalArgumentException: Invalid rule: "]
  code: security-config-invalid
  cause: malformed
  summary: Kafka cannot parse a rule in ssl.principal.mapping.rules or sasl.kerberos.principal.to.local.rules.
  fixes:
    correct the rule: Write each as DEFAULT, or as RULE:pattern/replacement/, separated by commas.
key-locked:
  logged: UnrecoverableKeyException
  code: security-config-invalid
  cause: unreadable
  summary: The key store opens, but the key in it does not open with ssl.key.password.
  fixes:
    correct the key's password: Set ssl.key.password, or remove it where the key has the password of its store.
