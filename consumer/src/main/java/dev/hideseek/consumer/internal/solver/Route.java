package dev.hideseek.consumer.internal.solver;

import dev.hideseek.schemas.PathFormat;
import dev.hideseek.schemas.Query;
import dev.hideseek.schemas.Result;
import dev.hideseek.schemas.Source;
import dev.hideseek.schemas.internal.Positions;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A path kept as its waypoints, so that a walk of any length costs one entry. */
public final class Route {
  /** The start, the opening walk, and a teleport and a step for each of at most 17 doublings. */
  public static final int MAX_WAYPOINTS = 36;

  private final int[] waypoints = new int[MAX_WAYPOINTS];
  private int size;
  private int time;

  /** 1 or -1 if the last move changed the position by that much, else 0. */
  private int heading;

  void start(int position, int time) {
    this.time = time;
    waypoints[0] = position;
    size = 1;
    heading = 0;
  }

  void walkTo(int position) {
    int direction = Integer.signum(position - end());
    if (direction != 0) {
      waypoints[direction == heading ? size - 1 : size++] = position;
      heading = direction;
    }
  }

  /** Teleports, and then steps by -1, 0 or 1. */
  void teleport(int step) {
    int from = end();
    if (from == 1) {
      // Waypoints look only at distances, and this one is 1.
      walkTo(2);
      walkTo(2 + step);
    } else {
      waypoints[size++] = 2 * from;
      waypoints[size] = 2 * from + step;
      size += step & 1;
      heading = step;
    }
  }

  int end() {
    return waypoints[size - 1];
  }

  public int time() {
    return time;
  }

  public int size() {
    return size;
  }

  public int waypoint(int index) {
    return waypoints[index];
  }

  /** Tells whether the waypoint at this index is one jump from the waypoint before it. */
  public boolean jumpsTo(int index) {
    return waypoints[index] == 2 * waypoints[index - 1];
  }

  public Result toResult(Query query, @Nullable Source source) {
    Positions path = query.pathFormat() == PathFormat.FULL ? new Positions(toPath()) : null;
    Positions brief =
        query.pathFormat() == PathFormat.WAYPOINTS ? new Positions(toWaypoints()) : null;
    return new Result(
        query.id(), query.n(), query.k(), query.variant().label(), time, path, brief, source);
  }

  public int[] toWaypoints() {
    return Arrays.copyOf(waypoints, size);
  }

  public int[] toPath() {
    int length = 1;
    for (int i = 1; i < size; i++) {
      length += jumpsTo(i) ? 1 : Math.abs(waypoints[i] - waypoints[i - 1]);
    }
    int[] path = new int[length];
    path[0] = waypoints[0];
    for (int i = 1, at = 0; i < size; i++) {
      int stride = jumpsTo(i) ? path[at] : Integer.signum(waypoints[i] - path[at]);
      for (; path[at] != waypoints[i]; at++) {
        path[at + 1] = path[at] + stride;
      }
    }
    return path;
  }
}
