package dev.hideseek.loop.simulation;

import static dev.hideseek.loop.simulation.Scheduler.MILLI;
import static dev.hideseek.loop.simulation.Scheduler.SECOND;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.common.KafkaException;

/**
 * Makes each {@link Fault} happen, ends it after a random time, and counts those that took place.
 */
final class FaultInjector {
  private static final int MAX_PARTITIONS = 6;
  private static final Set<String> WRITES =
      Set.of("produce", "send offsets", "commit", "commit offsets");

  /** An idle process sends mostly these, so a fault hits them less often than other requests. */
  private static final Set<String> LOOKUPS =
      Set.of("describe", "list offsets", "members", "group offsets");

  /** A fault that lasts for some time, and what it has hit. */
  private record Active(Fault fault, Object target) {}

  /** What the handler throws for {@link Fault#HANDLER_THROWS}. */
  static final class HandlerBug extends KafkaException {}

  final Map<Fault, Long> injected = new EnumMap<>(Fault.class);
  private final Simulation simulation;
  private final ModelKafka kafka;
  private final Scheduler time;
  private final Map<Active, Runnable> repairs = new LinkedHashMap<>();
  private final Set<LoopProcess> fencedOnce = new HashSet<>();
  private boolean ended;

  FaultInjector(Simulation simulation) {
    this.simulation = simulation;
    kafka = simulation.kafka;
    time = simulation.time;
  }

  void inject(Fault fault) {
    if (ended) {
      return;
    }
    switch (fault) {
      case CRASH_BEFORE_A_REQUEST -> hitARequest(fault, ModelHost.RequestFault.CRASH_BEFORE, false);
      case CRASH_AFTER_A_REQUEST -> hitARequest(fault, ModelHost.RequestFault.CRASH_AFTER, false);
      case PROCESS_FREEZES -> hitARequest(fault, ModelHost.RequestFault.FREEZE, false);
      case LOST_REQUEST -> hitARequest(fault, ModelHost.RequestFault.LOST_REQUEST, false);
      case LOST_RESPONSE -> hitARequest(fault, ModelHost.RequestFault.LOST_RESPONSE, true);
      case LATE_REQUEST -> hitARequest(fault, ModelHost.RequestFault.LATE_REQUEST, true);
      case PROCESS_STOPS -> anyOf(simulation.running()).ifPresent(one -> once(fault, one::stop));
      case PRODUCERS_CANNOT_CONNECT ->
          anyOf(simulation.running()).ifPresent(this::disconnectProducers);
      case HANDLER_THROWS -> anyOf(simulation.running()).ifPresent(this::letHandlerThrow);
      case HANDLER_HANGS -> anyOf(simulation.running()).ifPresent(this::letHandlerHang);
      case DEPENDENCY_DOWN -> forAWhile(fault, "", on -> simulation.dependencyDown = on);
      case SESSION_ENDS ->
          anyOf(List.copyOf(kafka.group.members.keySet()))
              .ifPresent(member -> once(fault, () -> kafka.group.evict(member)));
      case LATE_JOIN_OF_A_STATIC_MEMBER ->
          anyOf(simulation.running()).ifPresent(this::deliverLateJoin);
      case PRODUCERS_FENCED -> once(fault, kafka.transactions::fenceAll);
      case REBALANCE -> once(fault, kafka.group::rebalance);
      case NETWORK_OUTAGE -> forAWhile(fault, "", on -> kafka.reachable = !on);
      case LOW_BANDWIDTH ->
          forAWhile(
              fault,
              "",
              on -> kafka.bytesPerSecond = on ? time.between(2_000, 1_000_000) : Long.MAX_VALUE);
      case HIGH_LATENCY ->
          forAWhile(
              fault, "", on -> kafka.roundTrip = on ? time.between(10 * MILLI, SECOND) : MILLI);
      case QUOTA ->
          forAWhile(fault, "", on -> kafka.setQuotas(on ? time.between(500, 100_000) : 0));
      case BROKER_CRASH -> crash(time.oneOf(kafka.brokers));
      case FOLLOWER_LAGS -> letFallBehind(time.oneOf(kafka.brokers));
      case STALE_METADATA -> freezeMetadata(time.oneOf(kafka.brokers));
      case PARTITION_OFFLINE -> takeOffline(time.oneOf(kafka.allLogs()));
      case LEADERS_MOVE -> once(fault, () -> kafka.allLogs().forEach(this::moveLeader));
      case REASSIGNMENT -> reassign(time.oneOf(kafka.allLogs()));
      case FAIL_OVER_TO_A_MIRROR -> once(fault, this::failOver);
      case SIZE_LIMIT_LOWERED -> lowerSizeLimit(time.oneOf(List.copyOf(kafka.topics.values())));
      case RETENTION -> anyOf(simulation.logs(Simulation.INPUT)).ifPresent(this::deleteOldRecords);
      case NEW_PARTITION -> addPartition();
      case INPUT_TOPIC_RECREATED -> recreate(fault, Simulation.INPUT);
      case REPLY_TOPIC_RECREATED -> recreate(fault, time.oneOf(Simulation.REPLY_TOPICS));
      case REPLY_TOPIC_DENIED -> deny(time.oneOf(Simulation.REPLY_TOPICS));
    }
  }

  /** Waits until a process writes, since the moments around a commit are the dangerous ones. */
  void injectAtNextWrite(Fault fault) {
    Runnable soon = () -> time.after(time.between(MILLI / 100, 5 * MILLI), () -> inject(fault));
    var trigger = new ModelHost.Trigger(ModelHost.RequestFault.NONE, "produce"::equals, soon);
    anyOf(simulation.running()).ifPresent(process -> process.host.triggers.add(trigger));
  }

  void endAll() {
    ended = true;
    List.copyOf(repairs.keySet()).forEach(this::repair);
    simulation.jitter = 0;
    for (LoopProcess process : simulation.processes) {
      process.host.triggers.clear();
      process.host.jitter = 0;
      process.nextHandlerCalls.clear();
    }
  }

  Set<Fault> active() {
    return repairs.keySet().stream().map(Active::fault).collect(toSet());
  }

  /** The fault counts only when a request really meets it. */
  private void hitARequest(Fault fault, ModelHost.RequestFault effect, boolean onlyWrites) {
    Predicate<String> matches =
        request ->
            (!onlyWrites || WRITES.contains(request))
                && time.chance(LOOKUPS.contains(request) ? 0.05 : 0.4);
    var trigger = new ModelHost.Trigger(effect, matches, () -> count(fault, ""));
    anyOf(simulation.running()).ifPresent(process -> process.host.triggers.add(trigger));
  }

  private void disconnectProducers(LoopProcess process) {
    during(
        time.between(SECOND, 200 * SECOND),
        new Active(Fault.PRODUCERS_CANNOT_CONNECT, process),
        on -> process.host.producersCanConnect = !on);
  }

  private void letHandlerThrow(LoopProcess process) {
    process.nextHandlerCalls.add(
        record -> {
          count(Fault.HANDLER_THROWS, "");
          throw new HandlerBug();
        });
  }

  private void letHandlerHang(LoopProcess process) {
    process.nextHandlerCalls.add(
        record -> {
          long nanos = time.between(2 * SECOND, 30 * SECOND);
          count(Fault.HANDLER_HANGS, "");
          kafka.disturbFor(nanos);
          process.hangingHandlers++;
          process.host.pause(nanos);
          process.hangingHandlers--;
          return new ModelHandler(simulation, process.host, new ArrayDeque<>()).handle(record);
        });
  }

  /** Each process gets this fault only once. A second fencing stops the loop, as it should. */
  private void deliverLateJoin(LoopProcess process) {
    if (!process.host.consumers.isEmpty()
        && fencedOnce.add(process)
        && time.oneOf(process.host.consumers).membership.receiveLateJoin()) {
      count(Fault.LATE_JOIN_OF_A_STATIC_MEMBER, "");
    }
  }

  /** A broker cannot register again before its old session has ended. */
  private void crash(ModelBroker broker) {
    long noticedAfter = ModelKafka.BROKER_SESSION_TIMEOUT + time.between(MILLI, 9 * SECOND);
    during(
        noticedAfter + time.between(100 * MILLI, 40 * SECOND),
        new Active(Fault.BROKER_CRASH, broker),
        on -> {
          if (on) {
            broker.silent = time.chance(0.5);
            kafka.crash(broker, noticedAfter);
          } else {
            kafka.restart(broker);
          }
        });
  }

  private void letFallBehind(ModelBroker broker) {
    forAWhile(Fault.FOLLOWER_LAGS, broker, on -> kafka.setLagging(broker, on));
  }

  /** A broker that hears nothing from the controller for longer than its session is fenced. */
  private void freezeMetadata(ModelBroker broker) {
    if (kafka.brokers.size() > 1) {
      during(
          time.between(20 * MILLI, ModelKafka.BROKER_SESSION_TIMEOUT),
          new Active(Fault.STALE_METADATA, broker),
          on -> broker.staleMetadata = on ? kafka.currentMetadata() : null);
    }
  }

  private void takeOffline(PartitionLog log) {
    forAWhile(Fault.PARTITION_OFFLINE, log, on -> log.online = !on);
  }

  private void moveLeader(PartitionLog log) {
    ModelBroker next = time.oneOf(log.isr);
    if (next.alive && log.leader != null) {
      log.moveLeaderTo(next);
    }
  }

  private void reassign(PartitionLog log) {
    List<ModelBroker> targets = new ArrayList<>(kafka.brokers);
    targets.removeAll(log.listedReplicas());
    if (!targets.isEmpty()) {
      forAWhile(Fault.REASSIGNMENT, log, on -> log.addingReplicas = on ? targets : List.of());
    }
  }

  private void failOver() {
    simulation.input.all.forEach(record -> record.mayRepeat = true);
    for (PartitionLog log : simulation.logs(Simulation.INPUT)) {
      // A mirror never gets the records of an open transaction.
      markAsLost(
          log.read(log.lastStableOffset(), log.end()).stream()
              .filter(entry -> !entry.isCommittedRecord())
              .toList());
    }
    kafka.failOver();
  }

  private void lowerSizeLimit(ModelTopic topic) {
    simulation.outcomes.outputWasLimited |= topic.name.equals(Simulation.OUTPUT);
    forAWhile(
        Fault.SIZE_LIMIT_LOWERED,
        topic,
        on -> topic.maxBytes = on ? (int) time.between(500, 4_000) : ModelTopic.DEFAULT_MAX_BYTES);
  }

  private void deleteOldRecords(PartitionLog log) {
    int kept = time.chance(0.6) ? 0 : time.below(4);
    long start = Math.max(log.start, log.lastStableOffset() - kept);
    markAsLost(log.read(log.start, start)).forEach(record -> record.mayBeOvertaken = true);
    log.start = start;
    count(Fault.RETENTION, log);
  }

  private void addPartition() {
    ModelTopic topic = kafka.topics.get(Simulation.INPUT);
    if (topic != null && topic.logs.size() < MAX_PARTITIONS) {
      once(Fault.NEW_PARTITION, () -> kafka.addPartition(topic, 0));
    }
  }

  /**
   * Half of the time the new topic is there at once, before anybody sees that the old one is gone.
   */
  private void recreate(Fault fault, String name) {
    if (!kafka.topics.containsKey(name)) {
      return;
    }
    List<PartitionLog> old = simulation.logs(name);
    int partitions = time.chance(0.6) ? old.size() : 1 + time.below(3);
    if (name.equals(Simulation.INPUT)) {
      old.forEach(log -> markAsLost(log.entries));
    }
    forAWhile(
        fault,
        name,
        on -> {
          if (on) {
            kafka.delete(name);
          } else {
            kafka.create(name, partitions);
          }
        });
    if (time.chance(0.5)) {
      repair(new Active(fault, name));
      if (name.equals(Simulation.INPUT) && old.stream().mapToLong(PartitionLog::end).sum() < 100) {
        fillBeyond(old.subList(0, Math.min(partitions, old.size())));
      }
    }
  }

  /** Only in logs that are longer than the old ones do the consumers' old positions look right. */
  private void fillBeyond(List<PartitionLog> oldLogs) {
    for (PartitionLog old : oldLogs) {
      for (long i = old.end() + time.below(4); i > 0; i--) {
        simulation.input.send(InputRecord.Kind.GOOD, old.name.partition());
      }
    }
  }

  private void deny(String topic) {
    forAWhile(
        Fault.REPLY_TOPIC_DENIED,
        topic,
        on -> {
          if (on) {
            kafka.deniedTopics.add(topic);
          } else {
            kafka.deniedTopics.remove(topic);
          }
        });
  }

  private List<InputRecord> markAsLost(List<PartitionLog.Entry> entries) {
    List<InputRecord> lost =
        entries.stream().filter(entry -> entry.record() != null).map(simulation.input::of).toList();
    lost.forEach(record -> record.mayBeLost = true);
    return lost;
  }

  private void once(Fault fault, Runnable action) {
    action.run();
    count(fault, "");
  }

  private void forAWhile(Fault fault, Object target, java.util.function.Consumer<Boolean> toggle) {
    during(time.between(20 * MILLI, 40 * SECOND), new Active(fault, target), toggle);
  }

  /**
   * Turns a fault on, and off again after this time. It does nothing if the fault is on already.
   */
  private void during(long nanos, Active fault, java.util.function.Consumer<Boolean> toggle) {
    Runnable repair = () -> toggle.accept(false);
    if (repairs.putIfAbsent(fault, repair) == null) {
      toggle.accept(true);
      count(fault.fault, fault.target);
      time.after(
          nanos,
          () -> {
            if (repair.equals(repairs.get(fault))) {
              repair(fault);
            }
          });
    }
  }

  private void repair(Active fault) {
    simulation.trace.add("REPAIR", fault.fault.name(), fault.target);
    simulation.replyOutages.observe();
    kafka.disturbFor(0);
    repairs.remove(fault).run();
  }

  private void count(Fault fault, Object target) {
    simulation.trace.add("FAULT", fault.name(), target);
    simulation.replyOutages.observe();
    kafka.disturbFor(0);
    injected.merge(fault, 1L, Long::sum);
  }

  private <T> Optional<T> anyOf(List<T> choices) {
    return choices.isEmpty() ? Optional.empty() : Optional.of(time.oneOf(choices));
  }
}
